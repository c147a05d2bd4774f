//! Puts things after those that they need.

/// Places in a list.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Order {
    /// Each level needs only earlier ones.
    pub levels: Vec<Vec<usize>>,
    /// Those that need each other, or need such ones.
    pub tangled: Vec<usize>,
}

impl Order {
    /// `needs` has, for each place, the places that have to come before it.
    pub fn of(needs: &[Vec<usize>]) -> Self {
        let mut followers = vec![Vec::new(); needs.len()];
        for (place, needed) in needs.iter().enumerate() {
            needed.iter().for_each(|&it| followers[it].push(place));
        }
        let mut unmet = Vec::from_iter(needs.iter().map(Vec::len));
        let mut level = Vec::from_iter((0..needs.len()).filter(|&place| unmet[place] == 0));
        let mut levels = Vec::new();
        while !level.is_empty() {
            let mut next = Vec::new();
            for &follower in level.iter().flat_map(|&place| &followers[place]) {
                unmet[follower] -= 1;
                next.extend((unmet[follower] == 0).then_some(follower));
            }
            levels.push(std::mem::replace(&mut level, next));
        }
        let tangled = (0..needs.len()).filter(|&place| unmet[place] > 0);
        Self {
            levels,
            tangled: tangled.collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_and_what_needs_it_are_left_over() {
        let needs = [vec![1, 1], vec![], vec![3], vec![2, 1], vec![0, 3], vec![0]];
        let expected = Order {
            levels: vec![vec![1], vec![0], vec![5]],
            tangled: vec![2, 3, 4],
        };
        assert_eq!(Order::of(&needs), expected);
    }
}
