// Asks `btc view --follow` for the ticks that a running game has added.

import { programsOf, ticksOf } from "page/recording.js";

/** While the reader looks back, no more than these are taken. */
const MOST_TICKS = 40_000;
const RETRY_MILLISECONDS = 1000;

/** @typedef {{ticks: Tick[], first: number, dropped: number, added: number, status: string}} Update */

/**
 * What the reader looks at is never dropped, so if the game starts again or gets too far ahead, this waits for them.
 * @param {{isLive: boolean}} player @param {(update: Update) => void} show
 */
export async function follow(player, show) {
  /** @type {Tick[]} */
  let ticks = [];
  let [run, revision, first] = [0, 0, 1];
  const wait = (/** @type {number} */ time) => new Promise((done) => setTimeout(done, time));
  for (;;) {
    /** @type {News | undefined} */
    const news = await fetch(`ticks?${run},${first + ticks.length - 1},${revision}`).then((answer) => answer.json()).catch(() => undefined);
    if (!news) {
      show({ ticks, first, dropped: 0, added: 0, status: "`btc view` has ended" });
      revision = 0;
      await wait(RETRY_MILLISECONDS);
      continue;
    }
    const goesOn = news.run === run && news.first === first + ticks.length;
    if (!player.isLive && ticks.length > 0 && (!goesOn || ticks.length > MOST_TICKS)) {
      show({ ticks, first, dropped: 0, added: 0, status: `the game has ${news.run === run ? "gone on" : "started again"}; Live shows it` });
      while (!player.isLive) await wait(50);
      continue;
    }
    // The program of the last tick is not sent again.
    const known = ticks.slice(-1).map(({ course }) => /** @type {const} */ ([course.program.number, course.program]));
    const added = await ticksOf(news.track, new Map([...known, ...programsOf(news.library)]));
    const dropped = !goesOn ? ticks.length : player.isLive ? Math.max(0, news.oldest - first) : 0;
    [ticks, first] = [ticks.slice(dropped).concat(added), goesOn ? first + dropped : news.first];
    ({ run, revision } = news);
    show({ ticks, first, dropped, added: added.length, status: news.status });
  }
}
