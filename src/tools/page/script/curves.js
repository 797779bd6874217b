// Membership curves, as `src/base/fuzzy/shape.rs` has them.

/** @param {Curve} curve @param {number} x */
export function degree(curve, x) {
  if ("Straight" in curve) {
    const [a, b, c, d] = curve.Straight;
    return Math.min(ramp(x, a, b), ramp(-x, -d, -c));
  }
  if ("Smooth" in curve) {
    const [a, b, c, d] = curve.Smooth;
    return eased(ramp(x, a, b)) * (1 - eased(ramp(x, c, d)));
  }
  if ("Gaussian" in curve) {
    const [mean, deviation] = curve.Gaussian;
    return Math.exp(-(((x - mean) / deviation) ** 2) / 2);
  }
  if ("Bell" in curve) {
    const [center, width, slope] = curve.Bell;
    return 1 / (1 + Math.abs((x - center) / width) ** (2 * slope));
  }
  const [center, slope] = curve.Sigmoid;
  return 1 / (1 + Math.exp(-slope * (x - center)));
}

/** As `degree`, but 0 or 1 only where that is so in exact arithmetic. No term holds at NaN. @param {Curve} curve @param {number} x */
export function heldDegree(curve, x) {
  if (Number.isNaN(x)) return 0;
  const [a, b, c, d] = /** @type {number[]} */ (Object.values(curve)[0]);
  if ("Straight" in curve || "Smooth" in curve) {
    if (b <= x && x <= c) return 1;
    if (x <= a || x >= d) return 0;
  } else if (!("Sigmoid" in curve) && x === a) {
    return 1;
  }
  return Math.min(Math.max(degree(curve, x), Number.MIN_VALUE), 1 - Number.EPSILON);
}

/** Places to draw a curve through. Its own figures are among them, so no peak is missed. @param {Curve} curve @param {[number, number]} range */
export function samples(curve, [low, high]) {
  const even = Array.from({ length: 81 }, (_, index) => low + ((high - low) * index) / 80);
  const own = /** @type {number[]} */ (Object.values(curve)[0]).filter((x) => x > low && x < high);
  return [...even, ...own].sort((a, b) => a - b);
}

/** @param {number} x @param {number} from @param {number} to */
const ramp = (x, from, to) => (x >= to ? 1 : x <= from ? 0 : (x - from) / (to - from));

/** @param {number} t */
const eased = (t) => (t <= 0.5 ? 2 * t * t : 1 - 2 * (1 - t) * (1 - t));
