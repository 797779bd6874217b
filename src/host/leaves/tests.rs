//! Untyped leaves, as a host in another language would use them.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use super::untyped::Misfit;
use super::{HostValues, Layout, LeafCall, LeafParameter, LeafType, ObjectType, Plain};
use crate::runtime::Object;
use crate::{Host, Program, Status};

/// What the leaves saw, and the errors that they kept.
type Log = RefCell<Vec<String>>;

fn taking<const N: usize>(types: [LeafType; N]) -> Vec<LeafParameter> {
    types.into_iter().map(|ty| LeafParameter { ty, is_out: false, is_optional: false }).collect()
}

fn byte() -> LeafType {
    LeafType::Int { name: "uint8_t".into(), least: 0, greatest: 255 }
}

fn pose(accepts_none: bool) -> LeafType {
    let values = HostValues {
        name: "Pose".into(),
        rust: None,
        layout: Layout::of::<[u8; 9]>(&[]),
        namer: None,
        object: None,
    };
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
    host.untyped_action(name, parameters, action, move |log: &mut Log, _: &mut LeafCall| {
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
    host.untyped_input("here", Vec::new(), pose(false), |_: &Log, call: &mut LeafCall| {
        call.give(Plain::Host(Some([7; 32]))).unwrap();
    });
    let choose = |_: &mut Log, call: &mut LeafCall| {
        assert!(matches!(call.argument(0), Plain::Member(1)));
        assert_eq!(call.set(0, Plain::Member(2)), Err(Misfit));
        call.set(0, Plain::Member(0)).unwrap();
        Status::Success
    };
    host.untyped_action(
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
    host.untyped_action("lift", Vec::new(), breaks_on_resuming, |_: &mut Log, _: &mut LeafCall| {
        panic!("it has had its ending")
    });
    host.untyped_input("weight", Vec::new(), byte(), |log: &Log, call: &mut LeafCall| {
        log.borrow_mut().push(format!("{:?}", call.give(Plain::Int(256))));
    });
    let text = host.declarations() + "tree main { do { parallel { hold; lift } } finally { release } }";
    let broken = "failure: hold, an exception, halt hold, release, halt release";
    assert_eq!(ticks(&host, &text, 3), ["running: hold", broken, "running: hold"]);

    let text = host.declarations() + "var w = 0\ntree main { w = weight; hold }";
    assert_eq!(ticks(&host, &text, 1), ["failure: Err(Misfit)"]);
}

/// Objects that are numbers.
struct Boxed;

impl ObjectType for Boxed {
    fn is_type_of(&self, object: &Object) -> bool {
        object.is::<usize>()
    }

    fn save(&self, _: &Object) -> Option<Vec<u8>> {
        None
    }

    fn restore(&self, _: &[u8]) -> Option<Object> {
        None
    }

    fn show(&self, _: &Object) -> Option<String> {
        None
    }
}

#[test]
fn lists_objects_strings_and_absent_arguments_cross_too() {
    let mut host = Host::<Log>::new();
    let object = Some(Arc::new(Boxed) as _);
    let values =
        HostValues { name: "Box".into(), rust: None, layout: Layout::default(), namer: None, object };
    let boxed = LeafType::Host { values, accepts_none: false };
    host.untyped_list("boxes", Vec::new(), boxed.clone(), |_: &Log, call: &mut LeafCall| {
        call.give_list(100, |index| Plain::Object(Arc::new(index))).unwrap();
    });
    host.untyped_input("label", taking([boxed.clone()]), LeafType::String, |_: &Log, call: &mut LeafCall| {
        let Plain::Object(object) = call.argument(0) else { panic!("it takes no `none`") };
        call.give(Plain::String(format!("box {:?}", object.downcast_ref::<usize>()).as_str().into()))
            .unwrap();
    });
    host.untyped_input("stranger", Vec::new(), boxed, |_: &Log, call: &mut LeafCall| {
        assert_eq!(call.give(Plain::Object(Arc::new("no number"))), Err(Misfit));
    });
    let optional = |ty| LeafParameter { ty, is_out: false, is_optional: true };
    logging(&mut host, "ship", vec![optional(LeafType::String), optional(byte())]);
    let text = host.declarations()
        + "tree main { invert { label(stranger) != \"\" }; ship(label(best it in boxes where label(it) == \"box Some(70)\" by 1)) }";
    assert_eq!(ticks(&host, &text, 1), ["running: ship String(\"box Some(70)\") Absent"]);
}

#[test]
fn a_hook_writes_only_what_is_a_variable() {
    let mut host = Host::<Log>::new();
    let out = || LeafParameter { ty: byte(), is_out: true, is_optional: false };
    let on_halt = |log: &mut Log, call: &mut LeafCall| {
        log.get_mut().push(format!("{:?}", [0, 1].map(|index| call.argument(index))));
        (0..2).for_each(|index| call.set(index, Plain::Int(9)).unwrap());
    };
    host.untyped_action("dig", vec![out(), out()], |_: &mut Log, _: &mut LeafCall| Status::Running, on_halt);
    let text = host.declarations() + "var n = 4\ntree main { optional { timeout 1s { dig(_, n) } }; n == 9 }";
    assert_eq!(ticks(&host, &text, 2)[1], "success: [Int(0), Int(4)]");
}
