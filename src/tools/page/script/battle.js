// All that a replay has and a trace has not.

import { showCharts } from "page/charts.js";
import { byId, fill, html } from "page/dom.js";
import { CLASSES, body, showField, spaced, stateAt } from "page/field.js";

/**
 * @param {Battle} battle @param {import("page/player.js").Player} player @param {(soldier: number) => void} choose
 * @returns {(frame: number, chosen: number) => void}
 */
export function showBattle(battle, player, choose) {
  for (const id of ["battle", "soldier", "soldier-keys"]) byId(id).hidden = false;
  const result = battle.winner === null ? "a draw" : `the ${["first", "second"][battle.winner]} team wins`;
  byId("summary").textContent = `Seed ${battle.seed}: ${result} after ${(battle.updates / battle.rate).toFixed(1)} s`;

  const choice = /** @type {HTMLSelectElement} */ (byId("choice"));
  const option = (/** @type {Soldier} */ soldier, /** @type {number} */ index) =>
    html("option", {}, [`Soldier(${index}) · ${CLASSES[soldier.class]} · ${battle.teams[soldier.team]}`]);
  fill(choice, battle.soldiers.map(option));
  choice.onchange = () => choose(choice.selectedIndex);

  const [drawField, drawCharts] = [showField(battle, choose), showCharts(battle, player)];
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
    byId("note").textContent = frame < soldier.deeds.length ? "" : `halted when ${cause}`;
    byId("vitals").textContent = describeSoldier(battle, soldier, frame);
  };
}

/** @param {Battle} battle @param {Soldier} soldier @param {number} frame */
function describeSoldier(battle, soldier, frame) {
  const [, , health, stamina] = stateAt(soldier, frame).map((hundredths) => Math.ceil(hundredths / 100));
  if (health === 0) return `fell in update ${soldier.deeds.length}`;
  const vitals = `health ${health} of ${soldier.most[0]} · stamina ${stamina} of ${soldier.most[1]}`;
  if (frame >= soldier.deeds.length) return vitals;
  const [behavior, other, isHit] = soldier.deeds[frame];
  const name = spaced(battle.behaviors[behavior]);
  const relation = isHit ? ", hits" : name.endsWith("attack") ? " on" : " from";
  return `${vitals} · ${name}${other === null ? "" : `${relation} Soldier(${other})`}`;
}

/** @param {Battle} battle @param {number} frame */
export function describeClock({ updates, rate }, frame) {
  return `${frame < updates ? `Update ${frame + 1} of ${updates}` : "The end"} · ${(frame / rate).toFixed(2)} s`;
}

/** @param {Battle} battle @param {number} soldier @returns {Timeline} */
export function behaviorsOf(battle, soldier) {
  const order = battle.behaviors.map(spaced);
  return { title: "Behavior", names: battle.soldiers[soldier].deeds.map(([behavior]) => order[behavior]), order };
}
