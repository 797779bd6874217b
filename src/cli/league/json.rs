//! A league's results for programs: three lists of flat records, each of which makes a data frame.

use serde_json::{Value, json};

use super::Results;
use crate::battle::league::Record;
use crate::battle::soldier::Team;

impl Results<'_> {
    pub fn json(&self) -> Value {
        let (league, name) = (&self.league, |tree: usize| self.fighters[tree].name());
        let (mut ranking, mut pairs, mut matches) = (Vec::new(), Vec::new(), Vec::new());
        for standing in &league.ranking {
            let tree = standing.tree;
            let (score, interval) = (standing.record.score(), standing.record.score_interval());
            let row = json!({ "tree": name(tree), "places": standing.places, "score": score, "score_interval": interval });
            ranking.push(with(row, standing.record));
            for other in league.ranking.iter().map(|other| other.tree).filter(|&other| other != tree) {
                pairs.push(with(
                    json!({ "tree": name(tree), "opponent": name(other) }),
                    league.records[tree][other],
                ));
            }
        }
        for (played, tally) in &league.matches {
            let [tree, opponent] = played.trees.map(name);
            matches.push(with(
                json!({ "tree": tree, "opponent": opponent, "seed": played.seed }),
                Record::of(tally, Team::First),
            ));
        }
        json!({
            "version": env!("CARGO_PKG_VERSION"),
            "scenario": self.asked.scenario.as_ref().map(|path| path.display().to_string()),
            "battles": self.asked.battles,
            "seed": self.asked.seed,
            "ranking": ranking,
            "pairs": pairs,
            "matches": matches,
        })
    }
}

fn with(mut object: Value, record: Record) -> Value {
    object["wins"] = record.wins.into();
    object["losses"] = record.losses.into();
    object["draws"] = record.draws.into();
    object["share"] = record.share().into();
    object["interval"] = json!(record.interval());
    object
}
