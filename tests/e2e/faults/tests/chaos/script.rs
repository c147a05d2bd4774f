//! What a seed makes happen to each chain.

use std::time::Duration;

use fastrand::Rng;

use crate::chain::Chain;

/// Numbers are places in the chain.
#[derive(Clone, Copy)]
pub enum Step {
    Create(usize),
    Edit(usize),
    Delete(usize),
    /// Waits until the object has a resource, ready or not.
    AwaitResource(usize),
    /// Waits until each object is settled or gone.
    AwaitRest,
    Pause(Duration),
    Kill,
}

/// Creates the objects in any order, and edits them while the chain is being built.
///
/// Unless it is `spared`, the whole chain may be deleted at any point, or else its last object.
pub fn build(chain: &Chain, spared: bool, rng: &mut Rng) -> Vec<Step> {
    let mut steps = shuffled(chain, Step::Create, rng);
    let doomed_at = (!spared && rng.u8(..4) == 0).then(|| rng.usize(..chain.len()));
    let managed = Vec::from_iter((0..chain.len()).filter(|place| chain[*place].is_managed()));
    for place in 0..chain.len() {
        steps.extend([Step::AwaitResource(place), pause(rng)]);
        if doomed_at == Some(place) {
            steps.extend(shuffled(chain, Step::Delete, rng));
            break;
        }
        if place == 0 || rng.bool() {
            steps.push(Step::Edit(managed[rng.usize(..managed.len())]));
        }
    }
    if doomed_at.is_none() && rng.u8(..3) == 0 {
        steps.push(Step::Delete(chain.len() - 1));
    }
    steps.push(Step::AwaitRest);
    steps
}

/// Deletes what is left, in any order.
pub fn demolish(chain: &Chain, rng: &mut Rng) -> Vec<Step> {
    [shuffled(chain, Step::Delete, rng), vec![Step::AwaitRest]].concat()
}

/// Puts each kill shortly after a change, when the manager is likely to be in the middle of a call.
pub fn add_kills(scripts: &mut [Vec<Step>], kills: usize, rng: &mut Rng) {
    for _ in 0..kills {
        let steps = &mut scripts[rng.usize(..scripts.len())];
        let place = rng.usize(1..steps.len());
        steps.splice(place..place, [pause(rng), Step::Kill]);
    }
}

fn pause(rng: &mut Rng) -> Step {
    Step::Pause(Duration::from_millis(rng.u64(..600)))
}

fn shuffled(chain: &Chain, step: fn(usize) -> Step, rng: &mut Rng) -> Vec<Step> {
    let mut steps = Vec::from_iter((0..chain.len()).map(step));
    rng.shuffle(&mut steps);
    steps
}
