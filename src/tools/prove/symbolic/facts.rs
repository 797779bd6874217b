//! What a run has found out, by the ways that it took.

use std::collections::{BTreeMap, BTreeSet};

use super::{Order, Set, Sort, TermId, Terms, Value};

#[derive(Clone, Debug)]
pub enum Fact {
    Among(TermId, Set),
    Stands(TermId, TermId, Order),
}

/// Each list is in the order of its terms.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Facts {
    pub sets: Vec<(TermId, Set)>,
    /// The earlier term is first.
    pub orders: Vec<([TermId; 2], Order)>,
}

impl Fact {
    /// That two values stand in one of these ways. If both are known, whether they do.
    pub fn of_order(a: Value, order: Order, b: Value, sort: Sort) -> Result<Fact, bool> {
        let against = |order: Order, word| order.admitted(sort, &Set::point(sort.key(word)));
        match (a, b) {
            (Value::Open(a), Value::Open(b)) => Ok(Fact::Stands(a, b, order & Order::among(sort))),
            (Value::Open(a), Value::Known(b)) => Ok(Fact::Among(a, against(order, b))),
            (Value::Known(a), Value::Open(b)) => Ok(Fact::Among(b, against(order.mirrored(), a))),
            (Value::Known(a), Value::Known(b)) => Err(Order::of(sort, a, b).is_within(order)),
        }
    }

    pub fn terms(&self) -> [TermId; 2] {
        match *self {
            Fact::Among(id, _) => [id; 2],
            Fact::Stands(a, b, _) => [a, b],
        }
    }
}

impl Facts {
    pub fn set_of(&self, id: TermId) -> Option<&Set> {
        self.sets.binary_search_by_key(&id, |(id, _)| *id).ok().map(|place| &self.sets[place].1)
    }

    pub fn order_of(&self, a: TermId, b: TermId) -> Order {
        if a == b {
            return Order::EQUAL | Order::BOTH_ARE_NAN;
        }
        let found = self.orders.binary_search_by_key(&[a.min(b), a.max(b)], |(pair, _)| *pair);
        let order = found.map_or(Order::ANY, |place| self.orders[place].1);
        if a < b { order } else { order.mirrored() }
    }

    pub fn range_of(&self, terms: &Terms, value: Value, sort: Sort) -> Set {
        match value {
            Value::Known(word) => Set::point(sort.key(word)),
            Value::Open(id) => self.range(terms, id),
        }
    }

    pub fn range(&self, terms: &Terms, id: TermId) -> Set {
        if let Some(unknown) = terms.as_unknown(id) {
            return self.set_of(id).unwrap_or(&unknown.values).clone();
        }
        let (ids, mut ranges) = (terms.within([id]), Vec::<Set>::new());
        for &id in &ids {
            let operands = terms.operand_ranges(id, |it| ranges[ids.partition_point(|&id| id < it)].clone());
            let range = terms.range(id, &operands);
            ranges.push(self.set_of(id).map_or(range.clone(), |set| range.and(set)));
        }
        ranges.pop().expect("a term is within itself")
    }

    /// False if that shows at once that it cannot be.
    pub fn add(&mut self, terms: &Terms, fact: &Fact) -> bool {
        match *fact {
            Fact::Among(id, ref set) => self.restrict(terms, id, set),
            Fact::Stands(a, b, order) => {
                let order = order & self.order_of(a, b);
                if a != b {
                    let entry = if a < b { ([a, b], order) } else { ([b, a], order.mirrored()) };
                    match self.orders.binary_search_by_key(&entry.0, |(pair, _)| *pair) {
                        Ok(place) => self.orders[place] = entry,
                        Err(place) => self.orders.insert(place, entry),
                    }
                }
                // Each side narrows the other, which is all that outlasts a tick.
                [(a, b, order), (b, a, order.mirrored())].into_iter().all(|(own, other, order)| {
                    self.restrict(terms, own, &order.admitted(terms.sort(own), &self.range(terms, other)))
                })
            }
        }
    }

    /// As far as it can, this becomes a fact about an unknown.
    fn restrict(&mut self, terms: &Terms, id: TermId, set: &Set) -> bool {
        let before = self.range(terms, id);
        let (mut inner, mut values) = (id, before.and(set));
        if values == before {
            return !values.is_empty();
        }
        loop {
            let operands = terms.operand_ranges(inner, |operand| self.range(terms, operand));
            let Some(source) = terms.source(inner, &operands, &values) else { break };
            (inner, values) = source;
        }
        if values.is_empty() {
            return false;
        }
        self.put(inner, values);
        // Doubling makes no odd number, which its range does not show.
        let after = self.range(terms, id);
        if !after.is_within(set) {
            self.put(id, after.and(set));
        }
        true
    }

    pub fn put(&mut self, id: TermId, set: Set) {
        match self.sets.binary_search_by_key(&id, |(id, _)| *id) {
            Ok(place) => self.sets[place].1 = set,
            Err(place) => self.sets.insert(place, (id, set)),
        }
    }

    /// Those that say more than what one unknown can be, in groups that share no unknown. Each has the sets of its own.
    pub fn knots(&self, terms: &Terms) -> Vec<(BTreeSet<TermId>, Facts)> {
        let of_sets =
            self.sets.iter().filter(|(id, _)| terms.as_unknown(*id).is_none()).map(|&(id, _)| [id, id]);
        let (mut groups, mut group_of) = (Vec::<BTreeSet<TermId>>::new(), BTreeMap::<TermId, usize>::new());
        for pair in of_sets.chain(self.orders.iter().map(|&(pair, _)| pair)) {
            let mut group = BTreeSet::from_iter(terms.within(pair));
            for met in Vec::from_iter(group.iter().filter_map(|id| group_of.get(id).copied())) {
                group.append(&mut groups[met]);
            }
            terms.spend(group.len() as u64);
            group_of.extend(group.iter().map(|&id| (id, groups.len())));
            groups.push(group);
        }
        let mut facts = vec![Facts::default(); groups.len()];
        for entry in &self.sets {
            if let Some(&group) = group_of.get(&entry.0) {
                facts[group].sets.push(entry.clone());
            }
        }
        self.orders.iter().for_each(|&entry| facts[group_of[&entry.0[0]]].orders.push(entry));
        groups.into_iter().zip(facts).filter(|(group, _)| !group.is_empty()).collect()
    }

    /// Forgets all that cannot bear on an unknown that `matters`.
    pub fn keep(&mut self, terms: &Terms, matters: impl Fn(TermId) -> bool) {
        let matters = |id: TermId| terms.as_unknown(id).is_some() && matters(id);
        let knots = self.knots(terms).into_iter().map(|(ids, _)| ids);
        let tied: BTreeSet<TermId> =
            knots.filter(|ids| ids.iter().any(|&id| matters(id))).flatten().collect();
        self.sets.retain(|&(id, _)| matters(id) || tied.contains(&id));
        self.orders.retain(|(pair, _)| tied.contains(&pair[0]));
    }
}
