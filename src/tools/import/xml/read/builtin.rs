//! The nodes that come with BehaviorTree.CPP and Nav2: their names, ports and numbers of children.

use std::ops::RangeInclusive;

use super::model::POP;
use super::ports::{self, Ports};
use crate::base::diagnostic::{Code, Finding};
use crate::tools::import::xml::tree::{
    Composite, Expr, Given, Kind, Loop, Node, Operator, Port, Script, Status,
};
use crate::tools::import::xml::ty::Type;

const NONE: RangeInclusive<usize> = 0..=0;
const ONE: RangeInclusive<usize> = 1..=1;
const SOME: RangeInclusive<usize> = 1..=usize::MAX;

/// Those that only version 4 has, and that no one would call a node of their own.
pub const OF_VERSION_4: [&str; 6] =
    ["Script", "ScriptCondition", "SequenceWithMemory", "Precondition", "RunOnce", "ParallelAll"];

/// Fills in the node, and gives how many children it takes. Nothing if it is not built in.
pub fn read(
    node: &mut Node,
    ports: &mut Ports,
    is_version_4: bool,
) -> Result<Option<RangeInclusive<usize>>, Finding> {
    let mut reader = Reader { node, ports, is_version_4 };
    for family in [Reader::leaf, Reader::control, Reader::decorator, Reader::nav2] {
        if let Some((kind, children)) = family(&mut reader)? {
            reader.node.kind = kind;
            return Ok(Some(children));
        }
    }
    Ok(None)
}

type Found = Result<Option<(Kind, RangeInclusive<usize>)>, Finding>;

struct Reader<'a, 'b> {
    node: &'a mut Node,
    ports: &'a mut Ports<'b>,
    is_version_4: bool,
}

impl Reader<'_, '_> {
    fn leaf(&mut self) -> Found {
        let span = self.node.span;
        let kind = match self.ports.id {
            "AlwaysSuccess" => Kind::Answer(Status::Success),
            "AlwaysFailure" => Kind::Answer(Status::Failure),
            id @ ("Script" | "ScriptCondition") => {
                self.node.operands.push(self.ports.script("code", id == "ScriptCondition")?);
                Kind::Script
            }
            "SetBlackboard" => {
                let (target, value) = (self.ports.required("output_key")?, self.ports.value("value")?);
                if self.is_version_4 && matches!(ports::given("output_key", &target.value), Given::Key(_)) {
                    let message =
                        "this is taken as the key to write, though version 4 reads that key's name from it";
                    self.ports.findings.push(Finding::new(Code::Guessed, target.span, message));
                }
                self.node.operands.push(Script::assigning(ports::key(target)?, value, span));
                Kind::Script
            }
            "UnsetBlackboard" => {
                let key = ports::key(self.ports.required("key")?)?;
                self.not_exact("a variable cannot be removed, so it gets its type's default");
                self.node.operands.push(Script::assigning(key, Expr::Unset, span));
                Kind::Script
            }
            "WasEntryUpdated" => self.updated(Status::Failure)?,
            // Before version 4, many wrote one of their own.
            "Sleep" if self.is_version_4 || self.ports.element.attribute("msec").is_some() => {
                self.whole_number(&["msec"], None)?;
                Kind::Sleep
            }
            _ => return Ok(None),
        };
        Ok(Some((kind, NONE)))
    }

    fn control(&mut self) -> Found {
        let composite = |composite| (Kind::Composite(composite), SOME);
        Ok(Some(match self.ports.id {
            "Sequence" => composite(Composite::Sequence),
            "Fallback" => composite(Composite::Fallback),
            "ReactiveSequence" => composite(Composite::ReactiveSequence),
            "ReactiveFallback" => composite(Composite::ReactiveFallback),
            "AsyncSequence" => composite(Composite::AsyncSequence),
            "AsyncFallback" => composite(Composite::AsyncFallback),
            "SequenceStar" if !self.is_version_4 => composite(Composite::SequenceStar),
            "SequenceStar" | "SequenceWithMemory" => composite(Composite::SequenceWithMemory),
            "Parallel" => {
                // The oldest name came with no count of failures: it failed once success was out of reach.
                let failures = if self.ports.element.attribute("threshold").is_some() { -1 } else { 1 };
                self.whole_number(&["success_count", "success_threshold", "threshold"], Some(-1))?;
                self.whole_number(&["failure_count", "failure_threshold"], Some(failures))?;
                (Kind::Parallel, SOME)
            }
            "ParallelAll" => {
                self.whole_number(&["max_failures"], Some(1))?;
                (Kind::ParallelAll, SOME)
            }
            "IfThenElse" => (Kind::IfThenElse, 2..=3),
            "WhileDoElse" => (Kind::WhileDoElse, 2..=3),
            "TryCatch" => {
                (Kind::TryCatch { catches_halt: self.ports.flag("catch_on_halt", false)? }, 2..=usize::MAX)
            }
            id @ ("Switch2" | "Switch3" | "Switch4" | "Switch5" | "Switch6") => {
                let cases = usize::from(id.as_bytes()[6] - b'0');
                for case in 1..=cases {
                    let case = format!("case_{case}");
                    match self.ports.written(&case) {
                        // Version 3 compares text, in which only whole numbers have one spelling.
                        Some(text) if !self.is_version_4 && text.value.contains('.') => {
                            self.comparison("variable", &case, Some(Type::String))?
                        }
                        Some(_) => self.comparison("variable", &case, None)?,
                        // It never fits.
                        None => self.node.operands.push(Script::of(Expr::Bool(false), None, self.node.span)),
                    }
                }
                (Kind::Switch, cases + 1..=cases + 1)
            }
            _ => return Ok(None),
        }))
    }

    fn decorator(&mut self) -> Found {
        let yields = self.is_version_4;
        let kind = match self.ports.id {
            "Inverter" => Kind::Inverter,
            "ForceSuccess" => Kind::Force(true),
            "ForceFailure" => Kind::Force(false),
            "KeepRunningUntilFailure" => Kind::KeepRunningUntilFailure,
            "Repeat" => {
                self.whole_number(&["num_cycles"], None).map(|()| Kind::Loop(Loop::Repeat { yields }))?
            }
            "RetryUntilSuccessful" | "RetryUntilSuccesful" => {
                self.whole_number(&["num_attempts"], None).map(|()| Kind::Loop(Loop::Retry { yields }))?
            }
            "Timeout" => self.whole_number(&["msec"], None).map(|()| Kind::Timeout)?,
            "Delay" => self.whole_number(&["delay_msec"], None).map(|()| Kind::Delay)?,
            "RunOnce" => Kind::RunOnce { then_skips: self.ports.flag("then_skip", true)? },
            "Precondition" => {
                self.node.operands.push(self.ports.script("if", true)?);
                Kind::Precondition { otherwise: self.ports.status("else", Status::Failure)?, follows: false }
            }
            "BlackboardCheckInt" => self.check(Type::Int)?,
            "BlackboardCheckDouble" => self.check(Type::Float)?,
            "BlackboardCheckString" => self.check(Type::String)?,
            "BlackboardCheckBool" => self.check(Type::Bool)?,
            "SkipUnlessUpdated" => self.updated(Status::Skipped)?,
            "WaitValueUpdate" => self.updated(Status::Running)?,
            "LoopInt" => self.each(Type::Int)?,
            "LoopDouble" => self.each(Type::Float)?,
            "LoopBool" => self.each(Type::Bool)?,
            "LoopString" => self.each(Type::String)?,
            _ => return Ok(None),
        };
        Ok(Some((kind, ONE)))
    }

    fn nav2(&mut self) -> Found {
        Ok(Some(match self.ports.id {
            "PipelineSequence" => (Kind::Composite(Composite::Pipeline), SOME),
            "NonblockingSequence" => (Kind::Composite(Composite::Nonblocking), SOME),
            "RecoveryNode" => (
                self.whole_number(&["number_of_retries"], Some(1)).map(|()| Kind::Loop(Loop::Recovery))?,
                2..=2,
            ),
            "RoundRobin" => {
                if !self.is_version_4 && self.ports.element.attribute("wrap_around").is_none() {
                    let message =
                        "this `RoundRobin` is taken to wrap around, as in each Nav2 that reads version 3";
                    self.ports.findings.push(Finding::new(Code::Guessed, self.node.span, message));
                }
                (Kind::RoundRobin { wraps: self.ports.flag("wrap_around", !self.is_version_4)? }, SOME)
            }
            "PersistentSequence" => {
                let place = self.ports.required("current_child_idx")?;
                let key = ports::key(place)?;
                self.node.operands.push(Script::assigning(key, Expr::Int(0), place.span));
                (Kind::PersistentSequence, SOME)
            }
            "RateController" => self.controller("RateController", &[("hz", 10.0)], &[])?,
            "DistanceController" => self.controller(
                "DistanceController",
                &[("distance", 1.0)],
                &["global_frame", "robot_base_frame"],
            )?,
            "SpeedController" => {
                let ports = [("min_rate", 0.1), ("max_rate", 1.0), ("min_speed", 0.0), ("max_speed", 0.5)];
                self.controller("SpeedController", &ports, &["filter_duration", "goal", "goals"])?
            }
            "GoalUpdatedController" => self.controller("GoalUpdatedController", &[], &["goal", "goals"])?,
            "SingleTrigger" => self.controller("SingleTrigger", &[], &[])?,
            "PathLongerOnApproach" => {
                self.node.operands.push(Script::of(self.ports.value("path")?, None, self.node.span));
                self.controller("", &[("prox_len", 3.0), ("length_factor", 2.0)], &[])?;
                (Kind::PathLongerOnApproach, ONE)
            }
            "GoalUpdater" => (self.goal_updater()?, ONE),
            _ => return Ok(None),
        }))
    }

    fn not_exact(&mut self, message: &str) {
        self.ports.findings.push(Finding::new(Code::NotExact, self.node.span, message));
    }

    fn whole_number(&mut self, names: &[&str], default: Option<i64>) -> Result<(), Finding> {
        self.node.operands.push(self.ports.number(names, Type::Int, default.map(Expr::Int))?);
        Ok(())
    }

    /// Literals are read as `ty`, or else as whatever they are compared with.
    fn comparison(&mut self, left: &str, right: &str, ty: Option<Type>) -> Result<(), Finding> {
        let mut side = |port| {
            let value = self.ports.value(port)?;
            let (Expr::Text(text), Some(ty)) = (&value, &ty) else { return Ok::<_, Finding>(value) };
            Ok(ty.literal(text).unwrap_or(value))
        };
        let test = Expr::binary(Operator::Equality("=="), side(left)?, side(right)?);
        self.node.operands.push(Script::of(test, Some(Type::Bool), self.ports.required(right)?.span));
        Ok(())
    }

    fn check(&mut self, ty: Type) -> Result<Kind, Finding> {
        self.comparison("value_A", "value_B", Some(ty))?;
        Ok(Kind::Precondition {
            otherwise: self.ports.status("return_on_mismatch", Status::Failure)?,
            follows: true,
        })
    }

    fn updated(&mut self, otherwise: Status) -> Result<Kind, Finding> {
        let entry = self.ports.required("entry")?;
        self.node.operands.push(Script::of(Expr::Key(ports::key(entry)?), None, entry.span));
        self.not_exact("only a change of the value counts here, where theirs counts every write");
        Ok(Kind::Updated { otherwise })
    }

    fn each(&mut self, ty: Type) -> Result<Kind, Finding> {
        let (queue, value) = (self.ports.required("queue")?, self.ports.optional("value"));
        let value = value.map(|value| ports::key(value).map(|key| (key, value.span))).transpose()?;
        match ports::given("queue", &queue.value) {
            Given::Text(list) => {
                // The library drops an empty last one.
                for text in list.strip_suffix(';').unwrap_or(&list).split(';').filter(|_| !list.is_empty()) {
                    let element =
                        ty.literal(text).ok_or_else(|| self.ports.bad_value(queue, "a list like `1;2;3`"))?;
                    self.node.operands.push(match &value {
                        Some((key, span)) => Script::assigning(key.clone(), element, *span),
                        None => Script::of(element, None, queue.span),
                    });
                }
            }
            key => {
                let port = |name: &str, value, span| Port { name: name.to_owned(), value, span };
                let mut ports = vec![port("queue", key, queue.span)];
                ports.extend(value.map(|(key, span)| port("value", Given::Key(key), span)));
                let id = format!("{POP}{}", ty.name());
                self.node.children.push(Node { id, span: self.node.span, ports, ..Node::default() });
            }
        }
        Ok(Kind::Each { if_empty: self.ports.status("if_empty", Status::Success)? })
    }

    /// The host's inputs take the place of what the node reads from ROS, and so of the ports in `of_the_host`.
    fn controller(
        &mut self,
        name: &'static str,
        numbers: &[(&str, f64)],
        of_the_host: &[&str],
    ) -> Result<(Kind, RangeInclusive<usize>), Finding> {
        for &(port, default) in numbers {
            self.node.operands.push(self.ports.number(&[port], Type::Float, Some(Expr::Float(default)))?);
        }
        for port in of_the_host {
            if let Some(attribute) = self.ports.optional(port) {
                let message = format!("`{port}` is left to the host, whose inputs this node reads");
                self.ports.findings.push(Finding::new(Code::Guessed, attribute.span, message));
            }
        }
        Ok((Kind::Controller(name), ONE))
    }

    fn goal_updater(&mut self) -> Result<Kind, Finding> {
        let mut script = Script { span: self.node.span, ..Script::default() };
        for (from, to, input) in
            [("input_goal", "output_goal", "latest_goal"), ("input_goals", "output_goals", "latest_goals")]
        {
            if let (Some(from), Some(to)) = (self.ports.optional(from), self.ports.optional(to)) {
                let original = Box::new(ports::given(&from.name, &from.value).into());
                script.assignments.push((ports::key(to)?, Expr::Host(input, original)));
            }
        }
        self.node.operands.push(script);
        Ok(Kind::GoalUpdater)
    }
}
