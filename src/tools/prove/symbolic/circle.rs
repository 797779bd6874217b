//! Orders that contradict one another, as `a < b`, `b + 1 <= c` and `c <= a` do. No narrowing would ever refute those.

use super::set::NAN;
use super::{Facts, Kind, Order, Sort, TermId, Terms, Value};
use crate::base::arithmetic::{Binary, Word, float, int};

/// The search takes the cube of it.
const MOST_TERMS: usize = 32;

pub fn is_among(terms: &Terms, facts: &Facts) -> bool {
    let ids = terms.within(facts.orders.iter().flat_map(|&(pair, _)| pair));
    if ids.len() > MOST_TERMS {
        return false;
    }
    terms.spend(ids.len().pow(3) as u64);
    let is_number = Vec::from_iter(
        ids.iter().map(|&id| terms.sort(id) != Sort::Float || !facts.range(terms, id).has(NAN)),
    );
    let order = |a: usize, b: usize| {
        let known = facts.order_of(ids[a], ids[b]);
        if !(is_number[a] && is_number[b]) {
            return known;
        }
        let by_form = by_form(terms, ids[a], ids[b]) & by_form(terms, ids[b], ids[a]).mirrored();
        known & by_form & Order::among(Sort::Int)
    };
    let pairs = || (0..ids.len()).flat_map(|a| (0..ids.len()).map(move |b| (a, b)));
    let (mut orders, at) = (Vec::from_iter(pairs().map(|(a, b)| order(a, b))), |a, b| a * ids.len() + b);
    for middle in 0..ids.len() {
        for (a, b) in pairs() {
            let (first, second) = (orders[at(a, middle)], orders[at(middle, b)]);
            if (first | second).is_within(Order::AT_MOST) {
                let both =
                    if first == Order::LESS || second == Order::LESS { Order::LESS } else { first | second };
                orders[at(a, b)] = orders[at(a, b)] & both;
                orders[at(b, a)] = orders[at(b, a)] & both.mirrored();
            }
        }
    }
    orders.contains(&Order::NEVER)
}

/// How two that are no NaN must stand, from what the first is made of. A sum may round or saturate, so none is strict.
fn by_form(terms: &Terms, a: TermId, b: TermId) -> Order {
    let has_b = terms[a].operands.contains(&Value::Open(b));
    match terms[a].kind {
        Kind::Binary(Binary::MinInt | Binary::MinFloat) if has_b => return Order::AT_MOST,
        Kind::Binary(Binary::MaxInt | Binary::MaxFloat) if has_b => return Order::AT_MOST.mirrored(),
        _ => {}
    }
    let Some((base, shift)) = shifted(terms, a) else { return Order::ANY };
    let other = if base == b { Some(0) } else { shifted(terms, b).filter(|it| it.0 == base).map(|it| it.1) };
    match other.map(|other| Order::of(terms.sort(a), shift, other)) {
        Some(Order::LESS) => Order::AT_MOST,
        Some(Order::GREATER) => Order::AT_MOST.mirrored(),
        _ => Order::ANY,
    }
}

/// If it is a term plus a constant, both.
fn shifted(terms: &Terms, id: TermId) -> Option<(TermId, Word)> {
    let Kind::Binary(operation) = terms[id].kind else { return None };
    match (operation, &*terms[id].operands) {
        (Binary::AddInt | Binary::AddFloat, &[Value::Open(base), Value::Known(shift)])
        | (Binary::AddInt | Binary::AddFloat, &[Value::Known(shift), Value::Open(base)]) => {
            Some((base, shift))
        }
        (Binary::SubtractInt, &[Value::Open(base), Value::Known(shift)]) => {
            Some((base, int(shift).checked_neg()? as Word))
        }
        (Binary::SubtractFloat, &[Value::Open(base), Value::Known(shift)]) => {
            Some((base, (-float(shift)).to_bits()))
        }
        _ => None,
    }
}
