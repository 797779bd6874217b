//! An order in which to try children: a cursor word, then their indices, four to a word.

use super::random::Generator;
use crate::base::arithmetic::{Word, float};

pub fn order_words(count: usize) -> usize {
    1 + count.div_ceil(4)
}

fn indices(order: &mut [Word], count: usize) -> &mut [u16] {
    &mut bytemuck::cast_slice_mut(&mut order[1..])[..count]
}

/// The children that have been tried, and those still to come.
pub fn read_order(order: &[Word], count: usize) -> (&[u16], &[u16]) {
    bytemuck::cast_slice(&order[1..])[..count].split_at(order[0] as usize)
}

pub fn write_order(order: &mut [Word], tried: usize, children: &[u16]) {
    order[0] = tried as Word;
    indices(order, children.len()).copy_from_slice(children);
}

fn start(order: &mut [Word], count: usize) -> &mut [u16] {
    order[0] = 0;
    let indices = indices(order, count);
    indices.iter_mut().zip(0..).for_each(|(index, child)| *index = child);
    indices
}

/// Fisher and Yates, from the last place down.
pub fn shuffle(words: &mut [Word], at: usize, count: usize) {
    Generator::with(words, |generator, words| {
        let indices = start(&mut words[at..], count);
        (1..count).rev().for_each(|last| indices.swap(last, generator.up_to(last as u64) as usize));
    });
}

/// The scores come after the order. NaN is lowest; ties go to `favored`, then to the earlier child.
pub fn rank(words: &mut [Word], at: usize, count: usize, scores: usize, favored: Word) {
    let (order, scores) = words[at..].split_at_mut(scores - at);
    let merit = |child: u16| {
        let score = Some(float(scores[usize::from(child)])).filter(|score| !score.is_nan());
        (score, Word::from(child) == favored, std::cmp::Reverse(child))
    };
    start(order, count)
        .sort_unstable_by(|&a, &b| merit(b).partial_cmp(&merit(a)).unwrap_or(std::cmp::Ordering::Equal));
}

pub fn next(order: &mut [Word], count: usize) -> Word {
    let Some(&child) = read_order(order, count).1.first() else { return count as Word };
    order[0] += 1;
    child.into()
}
