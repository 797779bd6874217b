//! Every use of a node, with its own state and the names that it can see.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::ast::*;

#[derive(Clone, Default)]
pub struct Scope<'a>(Rc<Vec<(&'a str, Binding<'a>)>>);

#[derive(Clone)]
pub enum Binding<'a> {
    Stored(Rc<Cell<Value>>),
    Live(&'a Expr, Scope<'a>),
    Block(&'a [Node], Scope<'a>),
    /// What a `best` is looking at, and the list that it is from.
    Element(Value, &'a Expr, Scope<'a>),
}

impl<'a> Binding<'a> {
    pub fn stored(value: Value) -> Binding<'a> {
        Binding::Stored(Rc::new(Cell::new(value)))
    }
}

impl<'a> Scope<'a> {
    pub fn with(&self, bindings: impl Iterator<Item = (&'a str, Binding<'a>)>) -> Scope<'a> {
        Scope(Rc::new(self.0.iter().cloned().chain(bindings).collect()))
    }

    pub fn with_variables(&self, variables: impl Iterator<Item = &'a Variable>) -> Scope<'a> {
        self.with_names(variables.map(|variable| (&*variable.name, variable.ty)))
    }

    fn with_names(&self, names: impl Iterator<Item = (&'a str, Type)>) -> Scope<'a> {
        self.with(names.map(|(name, ty)| (name, Binding::stored(ty.default_value()))))
    }

    pub fn with_one(&self, name: &'a str, binding: Binding<'a>) -> Scope<'a> {
        self.with([(name, binding)].into_iter())
    }

    pub fn get(&self, name: &str) -> Option<&Binding<'a>> {
        self.0.iter().rfind(|(own, _)| *own == name).map(|(_, binding)| binding)
    }

    #[cfg(feature = "cli")]
    pub fn variables(&self) -> impl Iterator<Item = &Rc<Cell<Value>>> {
        self.0.iter().filter_map(|(_, it)| if let Binding::Stored(cell) = it { Some(cell) } else { None })
    }

    pub fn variable(&self, name: &str) -> &Cell<Value> {
        let Some(Binding::Stored(cell)) = self.get(name) else { panic!("`{name}` is not a variable") };
        cell
    }
}

pub struct Instance<'a> {
    pub id: Option<usize>,
    pub what: What<'a>,
    pub scope: Scope<'a>,
    pub children: Vec<Rc<Instance<'a>>>,
    /// It is, for as long as it is stopping or held back.
    pub is_running: Cell<bool>,
    pub is_stopping: Cell<bool>,
    pub is_held_back: Cell<bool>,
    /// Its answer, once its children have stopped or its cleanup has ended.
    pub settled: Cell<Option<btlang::Status>>,
    /// Forgotten on entry.
    pub memory: RefCell<Memory>,
    /// When a cooldown began, and its length.
    pub cooling: Cell<Option<(i64, i64)>>,
    /// The child or round that a `memory` node is next entered at. For `once`, how often its body has succeeded.
    pub place: Cell<usize>,
}

pub enum What<'a> {
    Body,
    /// Its only child is the tree's body, which has the callee's scope.
    Call(&'a Tree, &'a [Argument]),
    Node(&'a Kind),
    /// With its limit.
    SlowCleanup(&'a Expr),
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Memory {
    pub entered_at: i64,
    /// A time or a count that was evaluated on entry.
    pub amount: Option<i64>,
    /// The children still to try, the next one first.
    pub order: Vec<usize>,
    pub finished: Vec<(usize, btlang::Status)>,
    pub outcome: Option<Exact>,
    pub ticket: u32,
    /// The last child that a pipeline has reached.
    pub reached: usize,
    /// How long after its entry an `every` is next due.
    pub due: i64,
    pub has_begun_cleanup: bool,
}

pub fn passed<'a>(arguments: &'a [Argument], parameter: &str) -> Option<&'a Passed> {
    arguments.iter().find(|argument| argument.parameter == parameter).map(|argument| &argument.value)
}

pub fn passed_expr<'a>(arguments: &'a [Argument], parameter: &'a Parameter) -> &'a Expr {
    match passed(arguments, &parameter.name) {
        Some(Passed::Expr(expr)) => expr,
        _ => parameter.default.as_ref().expect("an argument or a default"),
    }
}

impl<'a> Instance<'a> {
    pub fn entry(program: &'a Program, globals: &Scope<'a>) -> Rc<Instance<'a>> {
        Builder { program, globals }.call(None, program.trees.last().unwrap(), &[], globals)
    }

    fn new(id: Option<usize>, what: What<'a>, scope: &Scope<'a>, children: Vec<Rc<Self>>) -> Rc<Self> {
        let (is_running, is_stopping, is_held_back, settled, memory, cooling, place) = Default::default();
        let scope = scope.clone();
        Rc::new(Instance {
            id,
            what,
            scope,
            children,
            is_running,
            is_stopping,
            is_held_back,
            settled,
            memory,
            cooling,
            place,
        })
    }

    /// Itself, and all inside it.
    pub fn all(&self) -> Vec<&Instance<'a>> {
        [self].into_iter().chain(self.children.iter().flat_map(|child| child.all())).collect()
    }

    pub fn has_stopping_child(&self) -> bool {
        self.children.iter().any(|child| child.is_stopping.get())
    }

    pub fn is_slow_cleanup(&self) -> bool {
        matches!(self.what, What::SlowCleanup(_))
    }

    pub fn running_child(&self) -> Option<usize> {
        self.children.iter().position(|child| child.is_running.get())
    }
}

struct Builder<'a, 'b> {
    program: &'a Program,
    globals: &'b Scope<'a>,
}

impl<'a> Builder<'a, '_> {
    fn body(&self, id: Option<usize>, nodes: &'a [Node], scope: &Scope<'a>) -> Rc<Instance<'a>> {
        Instance::new(id, What::Body, scope, nodes.iter().map(|node| self.node(node, scope)).collect())
    }

    fn node(&self, node: &'a Node, scope: &Scope<'a>) -> Rc<Instance<'a>> {
        let body = |nodes: &'a Body| self.body(None, nodes, scope);
        let children = match &node.kind {
            Kind::Call(name, arguments) => {
                if let Some(Binding::Block(nodes, written_in)) = scope.get(name) {
                    return self.body(Some(node.id), nodes, written_in);
                }
                if let Some(tree) = self.program.trees.iter().find(|tree| tree.name == *name) {
                    return self.call(Some(node.id), tree, arguments, scope);
                }
                Vec::new()
            }
            Kind::Composite(_, nodes) | Kind::Parallel(_, nodes) | Kind::Race(nodes) => {
                nodes.iter().map(|node| self.node(node, scope)).collect()
            }
            Kind::Utility { arms, .. } | Kind::Random(arms) => {
                arms.iter().map(|(_, arm)| body(arm)).collect()
            }
            Kind::Match { arms, .. } => arms.iter().map(|(_, arm)| body(arm)).collect(),
            Kind::Guard { body: first, otherwise: second, .. }
            | Kind::Rounds { body: first, recovery: second, .. } => {
                [first].into_iter().chain(second).map(body).collect()
            }
            Kind::On(_, _, nodes) | Kind::For { body: nodes, .. } => {
                vec![self.body(None, nodes, &scope.with_names(node.kind.bound().into_iter()))]
            }
            Kind::Decorator(_, _, nodes) => vec![body(nodes)],
            Kind::Finally(nodes, cleanup) => vec![body(nodes), body(cleanup)],
            Kind::SlowFinally(nodes, limit, lines) => {
                let lines = lines.iter().map(|line| self.node(line, scope)).collect();
                vec![body(nodes), Instance::new(None, What::SlowCleanup(limit), scope, lines)]
            }
            _ => Vec::new(),
        };
        Instance::new(Some(node.id), What::Node(&node.kind), scope, children)
    }

    fn call(
        &self,
        id: Option<usize>,
        tree: &'a Tree,
        arguments: &'a [Argument],
        caller: &Scope<'a>,
    ) -> Rc<Instance<'a>> {
        let parameters = tree.parameters.iter().map(|parameter| {
            let binding = match (parameter.role, passed(arguments, &parameter.name)) {
                (_, Some(Passed::Block(nodes))) => Binding::Block(nodes, caller.clone()),
                (_, Some(Passed::Variable(name))) => caller.get(name).unwrap().clone(),
                (Role::Value(ty) | Role::Out(ty), _) => Binding::stored(ty.default_value()),
                _ => Binding::Live(passed_expr(arguments, parameter), caller.clone()),
            };
            (&*parameter.name, binding)
        });
        let scope = self.globals.with(parameters).with_variables(tree.locals.iter());
        Instance::new(id, What::Call(tree, arguments), caller, vec![self.body(None, &tree.body, &scope)])
    }
}
