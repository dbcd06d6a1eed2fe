//! Every kernel against the full matrix, on every CPU level, at the sizes where kernels change.

use fastrand::Rng;

use super::{Edit, Run, trace};
use crate::cpu::dispatch;
use crate::{Bump, Level, Scorer, Text};

const LENGTHS: [usize; 16] =
    [0, 2, 8, 16, 32, 64, 128, 192, 256, 320, 504, 512, 768, 1008, 1300, 2600];
/// First symbol and size. Zero is a symbol too, and the padding of vectors.
const ALPHABETS: [(u32, u32); 6] =
    [(0, 2), (97, 26), (160, 96), (250, 12), (0x4E00, 900), (0xFFF0, 40)];

type Pair = (Vec<u32>, Vec<u32>);

fn random_pair(rng: &mut Rng, length: usize) -> Pair {
    let (first, size) = rng.choice(ALPHABETS).unwrap();
    let draw =
        |rng: &mut Rng, length| (0..length).map(|_| first + rng.u32(..size)).collect::<Vec<_>>();
    let length = (length + rng.usize(..5)).saturating_sub(2);
    let a = draw(rng, length);
    let mut b = a.clone();
    let rate = rng.choice([0.0, 0.004, 0.02, 0.1, 0.3, 0.6, 2.0]).unwrap();
    for _ in 0..(length as f64 * rate) as usize + rng.usize(..3) {
        let (at, added) = (rng.usize(..=b.len()), rng.usize(..2));
        b.splice(at..b.len().min(at + rng.usize(..2)), draw(rng, added));
    }
    let (at, span) = (rng.usize(..=b.len()), rng.usize(..=2 * length));
    match rng.u8(..8) {
        0 => b.rotate_left(at),
        1 => b.truncate(at),
        2 => drop(b.splice(at..at, draw(rng, span))),
        3 => {
            b = b[..at]
                .iter()
                .chain(b[at.saturating_sub(9)..at].iter().cycle().take(span))
                .copied()
                .collect()
        }
        _ => {}
    }
    if rng.bool() { (a, b) } else { (b, a) }
}

fn pairs(seed: u64) -> impl Iterator<Item = Pair> {
    let mut rng = Rng::with_seed(seed);
    let lengths =
        LENGTHS.into_iter().flat_map(|length| vec![length; if length < 1000 { 120 } else { 40 }]);
    lengths.map(move |length| random_pair(&mut rng, length))
}

fn matrix(rows: &[u32], columns: &[u32], substitution: u16) -> Vec<Vec<u16>> {
    let mut d = vec![(0..=columns.len() as u16).collect::<Vec<_>>()];
    for (i, row) in rows.iter().enumerate() {
        let mut next = vec![i as u16 + 1];
        for (j, column) in columns.iter().enumerate() {
            let diagonal = d[i][j] + if row == column { 0 } else { substitution };
            next.push(diagonal.min(d[i][j + 1] + 1).min(next[j] + 1));
        }
        d.push(next);
    }
    d
}

fn naive_distance((a, b): &Pair, substitution: u16) -> usize {
    matrix(a, b, substitution)[a.len()][b.len()].into()
}

fn naive_alignment(prediction: &[u32], reference: &[u32]) -> Vec<Run> {
    let head = prediction.iter().zip(reference).take_while(|(p, r)| p == r).count();
    let (p, r) = (&prediction[head..], &reference[head..]);
    let tail = p.iter().rev().zip(r.iter().rev()).take_while(|(p, r)| p == r).count();
    let (mut i, mut j, mut runs) = (r.len() - tail, p.len() - tail, Vec::new());
    let d = matrix(&r[..i], &p[..j], 1);
    trace::extend(&mut runs, Edit::Hit, tail);
    while i + j > 0 {
        let edit = if i > 0 && d[i][j] == d[i - 1][j] + 1 {
            Edit::Deletion
        } else if i == 0 || d[i][j - 1] + 1 == d[i - 1][j - 1] {
            Edit::Insertion
        } else if r[i - 1] == p[j - 1] {
            Edit::Hit
        } else {
            Edit::Substitution
        };
        trace::extend(&mut runs, edit, 1);
        i -= usize::from(edit != Edit::Insertion);
        j -= usize::from(edit != Edit::Deletion);
    }
    trace::extend(&mut runs, Edit::Hit, head);
    runs.reverse();
    runs
}

fn texts<'a>((a, b): &Pair, arena: &'a Bump) -> (Text<'a>, Text<'a>) {
    (Text::from_codes(a, arena), Text::from_codes(b, arena))
}

fn scorers() -> Vec<Scorer> {
    Level::available().map(Scorer::with_level).collect()
}

#[test]
fn distance_is_the_matrix_corner_under_any_cutoff() {
    let (mut scorers, arena) = (scorers(), Bump::new());
    for pair in pairs(1) {
        let ((a, b), d) = (texts(&pair, &arena), naive_distance(&pair, 1));
        for scorer in &mut scorers {
            for cutoff in [usize::MAX, d + 1, d, d.saturating_sub(1), d / 2, 0] {
                let expected = d.min(cutoff.saturating_add(1));
                assert_eq!(
                    scorer.context().distance(a, b, cutoff),
                    Ok(expected),
                    "{cutoff} {pair:?}"
                );
            }
        }
    }
}

#[test]
fn queued_pairs_get_their_own_distances() {
    let (mut rng, arena) = (Rng::with_seed(2), Bump::new());
    let pairs: Vec<_> = (0..3001).map(|at| random_pair(&mut rng, LENGTHS[at % 9])).collect();
    let expected: Vec<_> = pairs.iter().map(|pair| naive_distance(pair, 1)).collect();
    for mut scorer in scorers() {
        let cx = scorer.context();
        dispatch!(cx.level, cpu => {
            cx.engine.start_queue(cpu);
            for (a, b) in pairs.iter().map(|pair| texts(pair, &arena)) {
                cx.engine.enqueue(cpu, a, b, usize::MAX).unwrap();
            }
            assert_eq!(cx.engine.finish_queue(cpu), expected);
        });
    }
}

#[test]
fn common_subsequence_is_what_insertions_and_deletions_leave() {
    let (mut scorers, arena) = (scorers(), Bump::new());
    for pair in pairs(3) {
        let (a, b) = texts(&pair, &arena);
        let expected = (a.len() + b.len() - naive_distance(&pair, 2)) / 2;
        for scorer in &mut scorers {
            assert_eq!(scorer.context().common_subsequence(a, b), Ok(expected), "{pair:?}");
        }
    }
}

#[test]
fn alignment_makes_the_fixed_choice() {
    let (mut scorers, arena) = (scorers(), Bump::new());
    let mut rng = Rng::with_seed(5);
    // Few rows over many columns overflow the record within one stripe.
    let flat = (0..40).map(|at| (random_pair(&mut rng, 2600).0, random_pair(&mut rng, at * 10).0));
    for pair in pairs(4).chain(flat) {
        let ((a, b), expected) = (texts(&pair, &arena), naive_alignment(&pair.0, &pair.1));
        for scorer in &mut scorers {
            assert_eq!(scorer.context().align(a, b), Ok(&expected[..]), "{pair:?}");
        }
    }
}
