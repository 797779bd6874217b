//! Untyped leaves, as a host in another language would use them.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use super::{LeafCall, UntypedHook, UntypedLeaf};
use crate::host::leaves::{
    ActionData, HostValues, Layout, LeafParameter, LeafType, Misfit, ObjectType, Plain,
};
use crate::runtime::{Object, Shared};
use crate::{Host, Program, Reload, Status};

/// What the leaves saw, and the errors that they kept.
type Log = RefCell<Vec<String>>;

fn taking<const N: usize>(types: [LeafType; N]) -> Vec<LeafParameter> {
    types.into_iter().map(|ty| LeafParameter { ty, is_out: false, is_optional: false }).collect()
}

fn add_action(
    host: &mut Host<Log>,
    heading: &str,
    parameters: Vec<LeafParameter>,
    action: impl Fn(&mut Log, &mut LeafCall) -> Status + Clone + Send + Sync + 'static,
    on_halt: impl Fn(&mut Log, &mut LeafCall) + Send + Sync + 'static,
) {
    let (leaf, on_halt): (_, UntypedHook<Log>) =
        (UntypedLeaf { heading, doc: "", parameters }, Arc::new(on_halt));
    host.untyped_action(
        leaf,
        ActionData::default(),
        move |caller| caller.bind(action.clone()),
        Some(on_halt),
    );
}

fn add_input(
    host: &mut Host<Log>,
    is_list: bool,
    heading: &str,
    parameters: Vec<LeafParameter>,
    result: LeafType,
    input: impl Fn(&Log, &mut LeafCall) + Clone + Send + Sync + 'static,
) {
    let leaf = UntypedLeaf { heading, doc: "", parameters };
    host.untyped_input(leaf, result, is_list, move |caller| caller.bind::<Log>(input.clone()));
}

fn byte() -> LeafType {
    LeafType::Int { name: "uint8_t".into(), least: 0, greatest: 255 }
}

fn pose(accepts_none: bool) -> LeafType {
    let values = HostValues::foreign("Pose".into(), Layout::of::<[u8; 9]>(&[]), None);
    LeafType::Host { values, accepts_none }
}

fn gait() -> LeafType {
    LeafType::Enum { name: "Gait".into(), members: ["Run".into(), "Walk".into()].into() }
}

/// It logs its arguments and its halts, and runs.
fn logging(host: &mut Host<Log>, name: &'static str, parameters: Vec<LeafParameter>) {
    let count = parameters.len();
    let action = move |log: &mut Log, call: &mut LeafCall| {
        let show = |index| match call.argument(index) {
            Plain::Host(Some(bytes)) => format!(" {:?}", &bytes[7..10]),
            other => format!(" {other:?}"),
        };
        log.get_mut().push(name.to_owned() + &(0..count).map(show).collect::<String>());
        Status::Running
    };
    add_action(host, name, parameters, action, move |log: &mut Log, _: &mut LeafCall| {
        log.get_mut().push(format!("halt {name}"))
    });
}

fn ticks(host: &Host<Log>, text: &str, count: usize) -> Vec<String> {
    let behavior = host.link(&Program::parse(text).unwrap(), "main").unwrap();
    let mut agent = behavior.spawn(0);
    let tick = |_| {
        let mut log = Log::default();
        let status = behavior.tick(&mut agent, &mut log, Duration::from_secs(1));
        format!("{status}: {}", log.into_inner().join(", "))
    };
    (0..count).map(tick).collect()
}

#[test]
fn every_type_crosses_both_ways_beside_typed_closures() {
    let mut host = Host::<Log>::new();
    let float = LeafType::Float { is_f32: true };
    logging(
        &mut host,
        "go",
        taking([LeafType::Bool, byte(), float, LeafType::Duration, LeafType::String, gait(), pose(true)]),
    );
    add_input(&mut host, false, "here", Vec::new(), pose(false), |_: &Log, call: &mut LeafCall| {
        call.give(Plain::Host(Some([7; 32]))).unwrap();
    });
    let choose = |_: &mut Log, call: &mut LeafCall| {
        assert!(matches!(call.argument(0), Plain::Member(1)));
        call.set(0, Plain::Member(0)).unwrap();
        Status::Success
    };
    add_action(
        &mut host,
        "choose",
        vec![LeafParameter { ty: gait(), is_out: true, is_optional: false }],
        choose,
        |_: &mut Log, _: &mut LeafCall| {},
    );
    host.input("load", |_: &Log| 200_u8);
    let text = host.declarations().replace("run, walk", "walk, run")
        + "var gait = walk\ntree main { choose(gait); gait == run; go(true, load, 0.1, -1s, \"on\", gait, here) }";
    assert_eq!(
        ticks(&host, &text, 1),
        [
            "running: go Bool(true) Int(200) Float(0.10000000149011612) Duration(-1000000000) String(\"on\") Member(0) [7, 7, 0]"
        ]
    );
}

#[test]
fn a_leaf_is_not_called_with_what_it_has_no_place_for() {
    let mut host = Host::<Log>::new();
    logging(&mut host, "pay", taking([byte()]));
    logging(&mut host, "face", taking([pose(false)]));
    let text = host.declarations() + "tree main { selector { face(none); pay(round(now / 1s) * 200) } }";
    assert_eq!(ticks(&host, &text, 2), ["running: pay Int(200)", "failure: halt pay"]);
}

#[test]
fn a_leaf_that_breaks_ends_in_good_order_and_leaves_the_agent_usable() {
    let mut host = Host::<Log>::new();
    logging(&mut host, "hold", Vec::new());
    logging(&mut host, "release", Vec::new());
    let breaks_on_resuming = |log: &mut Log, call: &mut LeafCall| {
        if call.is_starting() {
            return Status::Running;
        }
        log.get_mut().push("an exception".into());
        Status::Failure
    };
    add_action(&mut host, "lift", Vec::new(), breaks_on_resuming, |_: &mut Log, _: &mut LeafCall| {
        panic!("it has had its ending")
    });
    add_input(&mut host, false, "weight", Vec::new(), byte(), |log: &Log, call: &mut LeafCall| {
        log.borrow_mut().push(format!("{:?}", call.give(Plain::Int(256))));
    });
    let text = host.declarations() + "tree main { do { parallel { hold; lift } } finally { release } }";
    let broken = "failure: hold, an exception, halt hold, release, halt release";
    assert_eq!(ticks(&host, &text, 3), ["running: hold", broken, "running: hold"]);

    let text = host.declarations() + "var w = 0\ntree main { w = weight; hold }";
    assert_eq!(ticks(&host, &text, 1), ["failure: Err(Misfit)"]);
}

/// Another language's object, which is wrapped anew each time it crosses.
struct Number(usize);

impl Shared for Number {
    fn identity(&self) -> [usize; 2] {
        [self.0, 1]
    }
}

struct Stranger;

impl Shared for Stranger {}

fn number(object: &Object) -> usize {
    object.downcast_ref::<Number>().unwrap().0
}

/// Only the even ones are saved.
struct Boxed;

impl ObjectType for Boxed {
    fn is_type_of(&self, object: &Object) -> bool {
        object.downcast_ref::<Number>().is_some()
    }

    fn save(&self, object: &Object) -> Option<Vec<u8>> {
        number(object).is_multiple_of(2).then(|| vec![number(object) as u8])
    }

    fn restore(&self, bytes: &[u8]) -> Option<Object> {
        Some(Arc::new(Number(bytes[0].into())))
    }

    fn show(&self, _: &Object) -> Option<String> {
        None
    }
}

#[test]
fn lists_objects_strings_and_absent_arguments_cross_too() {
    let mut host = Host::<Log>::new();
    let object = Some(Arc::new(Boxed) as _);
    let values = HostValues::foreign("Box".into(), Layout::default(), object);
    let boxed = LeafType::Host { values, accepts_none: false };
    add_input(&mut host, true, "boxes", Vec::new(), boxed.clone(), |_: &Log, call: &mut LeafCall| {
        call.give_list(100, |index| Plain::Object(Arc::new(Number(index)))).unwrap();
    });
    add_input(
        &mut host,
        false,
        "label",
        taking([boxed.clone()]),
        LeafType::String,
        |_: &Log, call: &mut LeafCall| {
            let Plain::Object(object) = call.argument(0) else { panic!("it takes no `none`") };
            call.give(Plain::String(format!("box {}", number(&object)).as_str().into())).unwrap();
        },
    );
    add_input(&mut host, false, "stranger", Vec::new(), boxed, |_: &Log, call: &mut LeafCall| {
        assert_eq!(call.give(Plain::Object(Arc::new(Stranger))), Err(Misfit));
    });
    let optional = |ty| LeafParameter { ty, is_out: false, is_optional: true };
    logging(&mut host, "ship", vec![optional(LeafType::String), optional(byte())]);
    let text = host.declarations()
        + "tree main { (best it in boxes by 1) == (best it in boxes by 2); invert { label(stranger) != \"\" }; ship(label(best it in boxes where label(it) == \"box 70\" by 1)) }";
    assert_eq!(ticks(&host, &text, 1), ["running: ship String(\"box 70\") Absent"]);
}

#[test]
fn a_hook_writes_only_what_is_a_variable() {
    let mut host = Host::<Log>::new();
    let out = || LeafParameter { ty: byte(), is_out: true, is_optional: false };
    let on_halt = |log: &mut Log, call: &mut LeafCall| {
        log.get_mut().push(format!("{:?}", [0, 1].map(|index| call.argument(index))));
        (0..2).for_each(|index| call.set(index, Plain::Int(9)).unwrap());
    };
    add_action(
        &mut host,
        "dig",
        vec![out(), out()],
        |_: &mut Log, _: &mut LeafCall| Status::Running,
        on_halt,
    );
    let text = host.declarations() + "var n = 4\ntree main { optional { timeout 1s { dig(_, n) } }; n == 9 }";
    assert_eq!(ticks(&host, &text, 2)[1], "success: [Int(0), Int(4)]");
}

#[test]
fn an_action_that_writes_a_misfit_is_halted_and_fails() {
    let mut host = Host::<Log>::new();
    let out = vec![LeafParameter { ty: byte(), is_out: true, is_optional: false }];
    let overflows = |_: &mut Log, call: &mut LeafCall| {
        assert_eq!(call.set(0, Plain::Int(256)), Err(Misfit));
        Status::Running
    };
    add_action(&mut host, "dig", out, overflows, |log: &mut Log, _: &mut LeafCall| {
        log.get_mut().push("halt".into())
    });
    assert_eq!(ticks(&host, &(host.declarations() + "tree main { dig(_) }"), 1), ["failure: halt"]);
}

#[test]
fn an_actions_object_lasts_through_a_reload_and_through_a_save_that_can_hold_it() {
    let mut host = Host::<Log>::new();
    let count = |log: &mut Log, call: &mut LeafCall| {
        let count = call.object().map_or(1, |object| number(&object) + 1);
        call.keep(Some(Arc::new(Number(count)))).unwrap();
        log.get_mut().push(count.to_string());
        Status::Running
    };
    let leaf = UntypedLeaf { heading: "count", doc: "", parameters: Vec::new() };
    host.untyped_action(leaf, ActionData::Object(Arc::new(Boxed)), move |caller| caller.bind(count), None);
    let link = |tree| host.link(&Program::parse(&(host.declarations() + tree)).unwrap(), "main").unwrap();
    let (old, new) = (link("tree main { count }"), link("tree main { count; wait }"));
    let (mut agent, mut log) = (old.spawn(0), Log::default());

    old.tick(&mut agent, &mut log, Duration::ZERO);
    Reload::new(&old, &new).apply(&mut agent, &mut log);
    for dropped in [vec![], vec!["count"]] {
        new.tick(&mut agent, &mut log, Duration::ZERO);
        let restored = new.restore(&new.save(&agent)).unwrap();
        assert_eq!(Vec::from_iter(restored.dropped_actions.iter().map(|it| &it.name)), dropped);
        agent = restored.agent;
    }
    new.tick(&mut agent, &mut log, Duration::ZERO);
    assert_eq!(log.into_inner(), ["1", "2", "3", "1"]);
}

#[test]
fn a_batch_leaves_out_those_that_it_has_no_place_for() {
    let mut host = Host::<Log>::new();
    let leaf = |heading| UntypedLeaf { heading, doc: "", parameters: taking([byte()]) };
    let argument = |call: &LeafCall| if let Plain::Int(value) = call.argument(0) { value } else { panic!() };
    host.untyped_input(leaf("doubled"), byte(), false, move |caller| {
        caller.bind_batch::<Log>(move |batch, calls| {
            for index in 0..batch.len() {
                let mut call = calls.call(index);
                _ = call.give(Plain::Int(argument(&call) * 2));
            }
        })
    });
    let bind = move |caller: super::ActionCaller<Log>| {
        caller.bind_batch(move |mut batch, calls, answers| {
            for (index, answer) in answers.iter_mut().enumerate() {
                let (mut call, size) = (calls.call(index), batch.len());
                call.data()[0] += argument(&call) as u64;
                batch[index].get_mut().push(format!("{} of {size}", call.data()[0]));
                *answer = Status::Running;
            }
        })
    };
    host.untyped_action(leaf("sum"), ActionData::Bytes(Layout::of::<u64>(&[])), bind, None);
    let program =
        Program::parse(&(host.declarations() + "var n = 0\ntree main { sum(doubled(n) * 2) }")).unwrap();
    let behavior = host.link(&program, "main").unwrap();

    // The input refuses the first, and has no value for the third. The action refuses the fourth.
    let mut agents = [300, 1, 200, 100, 5].map(|n| {
        let mut agent = behavior.spawn(0);
        behavior.variable::<i64>("n").unwrap().set(&mut agent, n);
        agent
    });
    let (mut logs, mut answers) = (<[Log; 5]>::default(), [Status::Success; 5]);
    behavior.tick_crowd(&mut agents, &mut logs, Duration::ZERO, &mut answers);
    behavior.tick(&mut agents[4], &mut logs[4], Duration::ZERO);
    assert_eq!(answers.map(|answer| answer == Status::Running), [false, true, false, false, true]);
    assert_eq!(logs.map(|log| log.into_inner().join(", ")), ["", "4 of 2", "", "", "20 of 2, 40 of 1"]);
}
