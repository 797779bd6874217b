// One tick: the tree, the reasons, the source, the tables and the variables.

import { byId } from "page/dom.js";
import { itemsOf } from "page/recording.js";
import { counterpart } from "page/search.js";
import { Source } from "page/source.js";
import { showTables } from "page/tables.js";
import { Tree } from "page/tree.js";
import { showVariables } from "page/variables.js";
import { showWhy } from "page/why.js";

export class Inspector {
  /** It lasts through reloads, and through a change to another agent of the same tree. @type {Choice | undefined} */
  choice;
  /** @type {{tree: Tree, source: Source, followed?: number} | undefined} */
  #shown;

  /** @param {{onChoice: () => void, visit: (tick: number) => void}} ways `onChoice` must draw the tick again. */
  constructor(ways) {
    this.ways = ways;
  }

  /** @param {Tick} tick */
  draw(tick) {
    const { program, statuses, focus } = tick.course;
    if (this.#shown?.tree.program !== program) {
      this.#shown = { tree: new Tree(program, (node) => this.select(node)), source: new Source(program) };
    }
    const { tree, source } = this.#shown;
    const inferences = itemsOf(tick, "Inferred");
    tree.draw(tick);
    showTables(program, inferences, (place) => source.mark(place));
    showVariables(tick);
    source.light([
      ...[...statuses]
        .filter(([node]) => program.nodes[node].kind !== "body")
        .map(([node, all]) => ({ place: program.nodes[node].head, status: all[all.length - 1] })),
      ...inferences.flatMap(({ table, fired }) => fired.map(([rule]) => ({ place: program.tables[table].rules[rule][0], status: "fired" }))),
    ]);
    const [step] = itemsOf(tick, "Step");
    source.point(step?.[1]);
    const { selected } = this;
    tree.select(selected);
    showWhy(tick, selected, { select: (node) => this.select(node), visit: this.ways.visit });

    // The panels follow the agent only when it moves on, so that the reader can scroll meanwhile.
    const halt = itemsOf(tick, "Remark").find(({ topic }) => topic === "halted")?.about[0];
    const followed = selected ?? halt ?? focus.at(0);
    if (followed !== undefined && followed !== this.#shown.followed) {
      for (const node of selected === undefined ? [...focus.slice(0, 1), followed] : [followed]) tree.reveal(node);
      source.reveal(program.nodes[followed].head);
      if (selected !== undefined) source.mark(program.nodes[selected].head);
    }
    // An `expect` has no place in the tree.
    if (step && program.nodes.length < 2) source.reveal(step[1]);
    this.#shown.followed = followed;
  }

  /** @param {number | undefined} node Of the program that is shown. */
  select(node) {
    if (!this.#shown) return;
    const { tree, source } = this.#shown;
    const found = tree.program.nodes[node ?? -1];
    this.choice = node !== undefined && found ? { program: tree.program, node } : undefined;
    source.mark(found?.head);
    tree.reveal(node ?? -1);
    byId("why").scrollTop = 0;
    this.ways.onChoice();
  }

  /** The chosen node, if the program that is shown has it. */
  get selected() {
    return this.choice && this.#shown && counterpart(this.choice, this.#shown.tree.program);
  }
}
