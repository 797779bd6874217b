// All that a replay has and a trace has not.

import { showCharts } from "page/charts.js";
import { byId, fill, html, say, thousands } from "page/dom.js";
import { showField, stateAt } from "page/field.js";
import { CLASSES, body, spaced } from "page/legend.js";
import { seconds } from "page/recording.js";

/**
 * @param {Battle} battle @param {import("page/player.js").Player} player @param {(soldier: number) => void} choose
 * @returns {(frame: number, chosen: number) => void}
 */
export function showBattle(battle, player, choose) {
  for (const id of ["battle", "chooser", "portrait", "agent-keys", "field-keys"]) byId(id).removeAttribute("hidden");
  const result = battle.winner === null ? "a draw" : `the ${["first", "second"][battle.winner]} team wins`;
  say("summary", `Seed ${battle.seed}: ${result} after ${battle.length}`);

  const choice = /** @type {HTMLSelectElement} */ (byId("choice"));
  const option = (/** @type {Soldier} */ soldier, /** @type {number} */ index) =>
    html("option", {}, [`Soldier(${index}) · ${CLASSES[soldier.class]} · ${battle.teams[soldier.team]}`]);
  fill(choice, battle.soldiers.map(option));
  choice.onchange = () => choose(choice.selectedIndex);

  const [drawField, drawCharts] = [showField(battle, choose, player.draw), showCharts(battle, player)];
  let listed = -1;
  return (frame, chosen) => {
    drawField(frame, chosen);
    drawCharts(frame);
    const soldier = battle.soldiers[chosen];
    if (listed !== chosen) {
      choice.selectedIndex = listed = chosen;
      fill(byId("portrait"), [body(soldier.class, `team-${soldier.team}`)]);
    }
    const cause = stateAt(soldier, frame)[2] > 0 ? "the battle ended" : "it fell";
    say("note", frame < soldier.deeds.length ? "" : `halted when ${cause}`);
    say("vitals", describeSoldier(battle, soldier, frame));
  };
}

/** @param {Battle} battle @param {Soldier} soldier @param {number} frame */
function describeSoldier(battle, soldier, frame) {
  const [health, stamina] = soldier.most.map((most, which) => Math.min(stateAt(soldier, frame)[2 + which] / 100, most));
  // An update shows the field as it began, so a soldier still stands in the one that ends its life.
  const lived = soldier.deeds.length;
  if (health === 0) return lived < battle.updates ? `fallen since update ${thousands(lived + 1)}` : "fallen in the last update";
  const fate = stateAt(soldier, frame + 1)[2] === 0 ? " · takes its last hit" : "";
  const vitals = `health ${health} of ${soldier.most[0]} · stamina ${stamina} of ${soldier.most[1]}`;
  if (frame >= soldier.deeds.length) return vitals;
  const [behavior, other, isHit] = soldier.deeds[frame];
  const name = spaced(battle.behaviors[behavior]);
  const relation = isHit ? ", hits" : name.endsWith("attack") ? " on" : " from";
  return `${vitals} · ${name}${other === null ? "" : `${relation} Soldier(${other})`}${fate}`;
}

/** The time is what the trees read as `now`. @param {Battle} battle @param {number} frame */
export function describeClock({ updates, rate }, frame) {
  const time = seconds((Math.min(frame + 1, updates) / rate) * 1e9);
  return `${frame < updates ? `Update ${thousands(frame + 1)} of ${thousands(updates)}` : "The end"} · ${time}`;
}

/** @param {Battle} battle @param {number} soldier @returns {Timeline} */
export function behaviorsOf(battle, soldier) {
  const order = battle.behaviors.map(spaced);
  return { title: "Behavior", names: battle.soldiers[soldier].deeds.map(([behavior]) => order[behavior]), order };
}
