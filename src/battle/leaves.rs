//! The module `battle`: a [`Turn`], as trees see it.

use super::soldier::{Class, SoldierId, Team};
use super::turn::Turn;
use crate::{Behavior, Host, HostType, List, Listed, borrowing, host_enum};

pub type Context = borrowing!(Turn<'_>);

/// A tree that is linked to the battle.
pub type Tree = Behavior<Context>;

host_enum!(Class { Swordsman, Archer, Magician });

impl HostType for SoldierId {
    const NAME: &str = "Soldier";
    type Bits = u32;

    fn into_bits(self) -> u32 {
        self.0
    }

    fn from_bits(bits: u32) -> Option<SoldierId> {
        Some(SoldierId(bits))
    }
}

pub fn host() -> Host<Context> {
    let mut host = Host::new();
    deeds(&mut host);
    about_itself(&mut host);
    searches(&mut host);
    about_others(&mut host);
    teamwork(&mut host);
    host
}

fn deeds(host: &mut Host<Context>) {
    host.action("approach(target, charge = false)", |turn: &mut Turn, target: SoldierId, charge: bool| {
        turn.approach(target, charge)
    })
    .doc(
        "Walks toward the target, and succeeds once it is in reach.\nCharging runs, if there are 25 stamina.",
    );
    host.action("strike(target, charge = false)", |turn: &mut Turn, target: SoldierId, charge: bool| {
        turn.strike(target, charge)
    })
    .doc(
        "Stands until ready, then hits an enemy and succeeds. Fails if it is out of reach.\n\
         A charged hit does 1.25 times the damage, for 25 stamina.",
    );
    host.action("defend", |turn: &mut Turn| turn.defend())
        .doc("Stands, takes less damage, and slowly recovers. Never finishes.");
    host.action("retreat(from, guarded = false)", |turn: &mut Turn, from: SoldierId, guarded: bool| {
        turn.retreat(from, guarded)
    })
    .doc(
        "Runs straight away and recovers, for as long as the other lives.\n\
         Guarded, it regains less health and more stamina, and softens each hit for 10 stamina.",
    );
}

fn about_itself(host: &mut Host<Context>) {
    host.input("class", |turn: &Turn| turn.me.class).doc("This soldier's class.");
    host.input("health", |turn: &Turn| turn.me.health).doc("At 0 the soldier is dead.");
    host.input("max_health", |turn: &Turn| turn.figures().health)
        .doc("The most health that its class can have.");
    host.input("stamina", |turn: &Turn| turn.me.stamina).doc("Pays for charged hits and guarded retreats.");
    host.input("max_stamina", |turn: &Turn| turn.figures().stamina)
        .doc("The most stamina that its class can have.");
    host.input("agility", |turn: &Turn| turn.me.agility)
        .doc("Walking speed in meters a second, normally 0.5 to 2.5. Running is twice that.");
    host.input("aggressiveness", |turn: &Turn| turn.me.aggressiveness)
        .doc("Its temper, normally 0.5 to 1. It matters only if the tree reads it.");
    host.input("reach", |turn: &Turn| turn.me.reach).doc("How far it can strike, in meters.");
    host.condition("ready", |turn: &Turn| turn.is_ready())
        .doc("Whether the delay since its last hit is over.");
}

fn searches(host: &mut Host<Context>) {
    host.input("allies", |turn: &Turn| turn.allies()).doc("How many others of its team are alive.");
    host.input("enemies", |turn: &Turn| turn.enemies()).doc("How many of the other team are alive.");
    host.input("nearest_enemy", |turn: &Turn| turn.nearest_enemy()).doc("The nearest of the other team.");
    host.input("nearest_ally", |turn: &Turn| turn.nearest_ally())
        .doc("The nearest other soldier of its team, or `none`.");
    host.input("weakest_enemy", |turn: &Turn| turn.weakest_enemy()).doc("The enemy with the least health.");
    host.input("weakest_in_reach", |turn: &Turn| turn.weakest_in_reach())
        .doc("The enemy in reach with the least health, or `none`.");
}

fn about_others(host: &mut Host<Context>) {
    host.input("distance(to)", |turn: &Turn, to: Option<SoldierId>| turn.distance(to))
        .doc("In meters. Infinite for `none` or the dead.");
    host.input("health_of(s)", |turn: &Turn, id: SoldierId| {
        turn.living(id).map_or(0.0, |other| other.health)
    })
    .doc("That soldier's health, which is 0 for the dead. No value for `none`.");
    host.input("reach_of(s)", |turn: &Turn, id: SoldierId| turn.living(id).map_or(0.0, |other| other.reach))
        .doc("That soldier's reach, which is 0 for the dead. No value for `none`.");
    host.input("class_of(s)", |turn: &Turn, id: SoldierId| turn.soldier(id).map(|other| other.class))
        .doc("That soldier's class, alive or dead. No value for `none`.");
    host.input("target_of(s)", |turn: &Turn, id: Option<SoldierId>| {
        turn.living(id?).and_then(|other| other.deed.target())
    })
    .doc("Whom that soldier's `approach` or `strike` was aimed at in the last update, or `none`.");
    host.condition("in_reach(s)", |turn: &Turn, id: SoldierId| turn.in_reach(id))
        .doc("Whether that soldier is alive, and within this one's reach.");
    host.condition("alive(s)", |turn: &Turn, id: SoldierId| turn.living(id).is_some())
        .doc("False for `none` or the dead.");
}

/// Trees that were written without these may have their own, so these give way as a built-in does.
pub const YIELDING_NAMES: &[&str] =
    &["allies_in_sight", "enemies_in_sight", "call_allies", "was_hit", "ally_called"];

fn teamwork(host: &mut Host<Context>) {
    host.list("allies_in_sight", |turn: &Turn, list: List<SoldierId>| in_sight(turn, turn.me.team, list))
        .doc("The others of its team that it can see, nearest first. Sight is normally 6 meters.");
    host.list("enemies_in_sight", |turn: &Turn, list: List<SoldierId>| {
        in_sight(turn, turn.me.team.other(), list)
    })
    .doc("Those of the other team that it can see, nearest first. Sight is normally 6 meters.");
    host.action("call_allies(against)", |turn: &mut Turn, against: SoldierId| turn.call_allies(against)).doc(
        "Sends `ally_called` to the allies in sight, for the next update. It is no deed.\n\
         Fails unless `against` is a living enemy.",
    );
    host.event::<(SoldierId, f64)>("was_hit(attacker, damage) keep 4 for 1s")
        .doc("A hit has landed on this soldier, and taken that much health.");
    host.event::<(SoldierId, SoldierId)>("ally_called(ally, against) keep 4 for 1s")
        .doc("An ally in sight has used `call_allies`.");
}

fn in_sight(turn: &Turn, team: Team, list: List<SoldierId>) -> Listed {
    let seen = turn.in_sight(team);
    list.from_fn(seen.len(), |index| seen[index].1)
}
