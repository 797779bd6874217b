//! Makes up the leaves that stand in for a test's scripted trees and `let`s.

use crate::front::check::Checker;
use crate::front::ir::{Id, Leaf, Let, Local, Named, Role, Test, Tree, Type};

impl Checker<'_> {
    pub(super) fn action_for(&mut self, id: Id<Tree>, test: &mut Test) -> Id<Leaf> {
        if !self.stand_ins.trees.contains_key(&id) {
            let tree = &self.program.trees[id];
            let listed = tree.parameters().iter().filter(|it| it.ty != Type::Tree && !it.ty.is_list());
            let as_value = |it: &Local| Local {
                role: if it.role == Role::Out { it.role } else { Role::Value },
                ..it.clone()
            };
            let action = self.made_up_leaf(tree.name.clone(), listed.map(as_value).collect(), None);
            self.stand_ins.trees.insert(id, action);
        }
        *test.stand_ins.trees.entry(id).or_insert(self.stand_ins.trees[&id])
    }

    /// Whether it has been given, and its value.
    pub(super) fn inputs_for(&mut self, id: Id<Let>, name: Named, test: &mut Test) -> [Id<Leaf>; 2] {
        if !self.stand_ins.lets.contains_key(&id) {
            let types = [Type::Bool, self.program.lets[id].value.ty];
            let inputs = types.map(|ty| self.made_up_leaf(name.clone(), Vec::new(), Some(ty)));
            self.stand_ins.lets.insert(id, inputs);
        }
        *test.stand_ins.lets.entry(id).or_insert(self.stand_ins.lets[&id])
    }

    pub(in crate::front::check) fn made_up_leaf(
        &mut self,
        name: Named,
        parameters: Vec<Local>,
        result: Option<Type>,
    ) -> Id<Leaf> {
        let name = Named { text: format!("{name}#{}", self.program.leaves.len()), ..name };
        self.program.leaves.add(Leaf { name, parameters: parameters.into(), result })
    }
}
