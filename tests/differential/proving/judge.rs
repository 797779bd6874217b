//! Whether what the tool says of a block fits what the search has found.

use serde_json::Value as Json;

use super::case::{Case, Claim, Family};
use super::search::Found;

/// `found` has the search's result for each claim.
pub fn judge(case: &Case, found: &[Found], report: &Json) -> Result<(), String> {
    let agrees = match report["code"].as_str() {
        Some("assumes-too-much") => {
            found.iter().all(|it| matches!(it, Found::NoStart | Found::NothingUpTo(0)))
        }
        Some(_) => false,
        None => {
            let claims = report["claims"].as_array().unwrap();
            claims.len() == found.len()
                && (0..found.len())
                    .all(|at| fits(case.family, &case.claims[at], found[at], &claims[at], report))
                && sums_up(case, claims, report)
        }
    };
    agrees.then_some(()).ok_or_else(|| format!("the search gives {found:?}, and the tool {report}"))
}

fn fits(family: Family, claim: &Claim, found: Found, said: &Json, block: &Json) -> bool {
    let (has_run, has_none) = match claim {
        Claim::Possibly(_) => (said["verdict"] == "holds", said["verdict"] == "broken"),
        _ => (said["verdict"] == "broken", said["verdict"] == "holds"),
    };
    let ticks = said["ticks"].as_u64().filter(|_| !matches!(claim, Claim::Possibly(_)));
    if family == Family::Free {
        // The search misses some runs, so it can only object with one that it has found.
        let Found::Run(fewest) = found else { return true };
        let is_surely_shortest =
            [block, said].iter().any(|it| it["shortest"] == true && it["ticks"].as_u64() > Some(fewest));
        return !has_none && (!is_surely_shortest || matches!(claim, Claim::Possibly(_)));
    }
    let lacks_seed = said["reason"].as_str().is_some_and(|reason| reason.contains("no seed"));
    match found {
        // Ten unlikely draws in a row can be one chance in a billion, and no test could show that run.
        Found::Run(10..) if lacks_seed => true,
        Found::Run(fewest) => has_run && (ticks == Some(fewest) || matches!(claim, Claim::Possibly(_))),
        Found::Nothing => has_none,
        Found::NoStart => false,
        // What is too large for the search may be too large for the tool's steps.
        Found::NothingUpTo(_) if said["verdict"] == "unknown" => family == Family::Compared,
        Found::NothingUpTo(tried) => has_none || has_run && ticks.is_none_or(|ticks| ticks > tried),
    }
}

/// Whether the block's verdict follows from those of its claims.
fn sums_up(case: &Case, claims: &[Json], block: &Json) -> bool {
    let is_given = |verdict: &&str| claims.iter().any(|claim| claim["verdict"] == *verdict);
    let with_runs = claims.iter().zip(&case.claims).filter(|(_, claim)| !matches!(claim, Claim::Possibly(_)));
    let fewest = with_runs.filter_map(|(said, _)| said["ticks"].as_u64()).min();
    block["verdict"].as_str() == ["broken", "unknown", "holds"].into_iter().find(is_given)
        && block["ticks"].as_u64() == fewest
        && (fewest.is_none() || case.family == Family::Free || block["shortest"] == true)
}
