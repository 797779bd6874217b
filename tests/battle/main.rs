//! The bundled battle, `btc run`, `btc new` and the trees in `trees/`.
#![cfg(feature = "cli")]

// The battle is compiled again here, outside the library, where `crate::` reaches only these public
// names. So this test does not build if the battle uses anything that a game could not.
#[path = "../../src/battle/mod.rs"]
#[allow(dead_code, unused_imports, reason = "some of it serves only the command line")]
mod battle;
use btlang::{Agent, Behavior, EventSender, Host, HostType, List, Listed, Status, borrowing, host_enum};

mod bundled;
mod commands;
mod deeds;
mod experiments;
mod figures;
mod league;
mod leaves;
#[path = "../support/page.rs"]
mod page;
mod profile;
mod scenarios;
mod searches;
mod support;
mod sweeps;
mod teamwork;
mod trees;
mod updates;
