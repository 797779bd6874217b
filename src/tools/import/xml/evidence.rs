//! What is known of a type, and the classes of keys and ports that have the same one.

use super::ty::{Type, integer};

#[derive(Clone, Default, PartialEq)]
pub struct Evidence {
    /// By a model or a declaration.
    pub declared: Option<Type>,
    /// What it must hold, by a script. A wider number will do.
    pub computed: Option<Type>,
    /// Those of `int`, `float` and `bool` that read all of its literals. Nothing if it has none.
    readers: Option<Vec<Type>>,
    /// What it is used as, if nothing else tells.
    pub likely: Option<Type>,
}

impl Evidence {
    pub fn declared(ty: Type) -> Evidence {
        Evidence { declared: Some(ty), ..Evidence::default() }
    }

    pub fn computed(ty: Type) -> Evidence {
        Evidence { computed: Some(ty), ..Evidence::default() }
    }

    pub fn likely(ty: Type) -> Evidence {
        Evidence { likely: Some(ty), ..Evidence::default() }
    }

    pub fn literal(text: &str) -> Evidence {
        if text.is_empty() {
            return Evidence::likely(Type::String);
        }
        // `007` is a name, and a long row of digits would lose some as a `float`.
        let is_digits = text.trim_start_matches(['-', '+']).bytes().all(|byte| byte.is_ascii_digit());
        let is_name = is_digits && integer(text).is_none_or(|number| number.to_string() != text);
        let readers =
            [Type::Int, Type::Float, Type::Bool].into_iter().filter(|ty| !is_name && ty.reads(text));
        Evidence { readers: Some(readers.collect()), ..Evidence::default() }
    }

    /// Nothing if no type fits both.
    fn with(&self, other: &Evidence) -> Option<Evidence> {
        fn either<T: Clone>(
            one: &Option<T>,
            other: &Option<T>,
            both: impl Fn(&T, &T) -> Option<T>,
        ) -> Option<Option<T>> {
            match (one, other) {
                (Some(one), Some(other)) => both(one, other).map(Some),
                _ => Some(one.clone().or(other.clone())),
            }
        }
        let joined = Evidence {
            declared: either(&self.declared, &other.declared, |one, other| {
                (one == other).then(|| one.clone())
            })?,
            computed: either(&self.computed, &other.computed, Type::common)?,
            readers: either(&self.readers, &other.readers, |one, other| {
                Some(one.iter().filter(|ty| other.contains(ty)).cloned().collect())
            })?,
            likely: either(&self.likely, &other.likely, |one, other| {
                one.common(other).or(Some(one.clone()))
            })?,
        };
        let Some(ty) = joined.resolve() else { return Some(joined) };
        let holds_computed =
            joined.computed.as_ref().is_none_or(|computed| computed.common(&ty).as_ref() == Some(&ty));
        (holds_computed && joined.is_read_by(&ty)).then_some(joined)
    }

    /// The host reads text as its own types.
    fn is_read_by(&self, ty: &Type) -> bool {
        !ty.is_number() || self.readers.as_ref().is_none_or(|readers| readers.contains(ty))
    }

    pub fn resolve(&self) -> Option<Type> {
        let by_script = self.computed.clone().map(|least| {
            let wider = [Type::Bool, Type::Int, Type::Float]
                .into_iter()
                .find(|ty| *ty >= least && self.is_read_by(ty));
            wider.unwrap_or(least)
        });
        // Text stays text, even where it is tested or added to.
        let by_use =
            self.likely.clone().filter(|ty| self.readers.is_none() || ty.is_number() && self.is_read_by(ty));
        let by_literals =
            self.readers.as_ref().map(|readers| readers.first().cloned().unwrap_or(Type::String));
        self.declared.clone().or(by_script).or(by_use).or(by_literals)
    }
}

/// A union-find.
#[derive(Default)]
pub struct Classes {
    parents: Vec<usize>,
    sizes: Vec<usize>,
    evidence: Vec<Evidence>,
    /// How often anything has been learnt.
    pub changes: usize,
}

impl Classes {
    pub fn add(&mut self) -> usize {
        self.parents.push(self.parents.len());
        self.sizes.push(1);
        self.evidence.push(Evidence::default());
        self.parents.len() - 1
    }

    fn root(&self, mut member: usize) -> usize {
        while self.parents[member] != member {
            member = self.parents[member];
        }
        member
    }

    pub fn evidence(&self, member: usize) -> &Evidence {
        &self.evidence[self.root(member)]
    }

    /// Unless it contradicts what is known. The value is then converted where it is used.
    pub fn learn(&mut self, member: usize, evidence: &Evidence) {
        let root = self.root(member);
        if let Some(joined) =
            self.evidence[root].with(evidence).filter(|joined| *joined != self.evidence[root])
        {
            self.evidence[root] = joined;
            self.changes += 1;
        }
    }

    /// Unless no type fits both.
    pub fn unite(&mut self, one: usize, other: usize) {
        let mut roots = [self.root(one), self.root(other)];
        let Some(joined) =
            self.evidence[roots[0]].with(&self.evidence[roots[1]]).filter(|_| roots[0] != roots[1])
        else {
            return;
        };
        roots.sort_by_key(|&root| self.sizes[root]);
        let [small, large] = roots;
        self.parents[small] = large;
        self.sizes[large] += self.sizes[small];
        self.evidence[large] = joined;
        self.changes += 1;
    }
}
