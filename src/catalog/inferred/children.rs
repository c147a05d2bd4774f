//! Points out the collections below a resource, which its delete may take with it.
//!
//! They are never checked unasked. No document says which of their items the server makes itself,
//! and one such item would hold every delete back for good.

use super::{Draft, Topic};
use crate::naming::without_format;
use crate::problem::quoted;
use crate::stages::config::{Role, Stated};

impl Draft<'_> {
    /// `collections` has the path of each that the document describes.
    pub(super) fn children(&mut self, collections: &[String]) {
        let below = collections.iter().filter_map(|path| below(&self.resource.item_path, path));
        let names = quoted(below, "and");
        if !names.is_empty() && self.settings.operations.get(Role::Delete) != Some(&Stated::Absent)
        {
            let text =
                format!("a delete is sent without a look at its {names}, which may go with it");
            self.assume(Topic::Children, text);
        }
    }
}

/// The rest of `path`, if that is a collection of the item at `item`. Parameters' names may differ.
fn below(item: &str, path: &str) -> Option<String> {
    let mut segments = without_format(path).trim_end_matches('/').split('/');
    let agree = |a: &str, b: &str| a == b || (a.starts_with('{') && b.starts_with('{'));
    let mut own = without_format(item).trim_end_matches('/').split('/');
    let is_below = own.all(|own| segments.next().is_some_and(|other| agree(own, other)));
    let rest = segments.collect::<Vec<_>>().join("/");
    (is_below && !rest.is_empty() && !rest.contains('{')).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::below;

    #[test]
    fn only_an_items_own_collections_are_below_it() {
        for (path, expected) in [
            ("/shelves/{shelf_id}/toys", Some("toys")),
            ("/shelves/{shelf_id}/back/toys/", Some("back/toys")),
            ("/shelves/{shelf_id}/toys/{toy_id}/parts", None),
            ("/shelves/spare/toys", None),
            ("/shelves/{shelf_id}/toys.json", Some("toys")),
            ("/shelves", None),
            ("/boxes/{id}/toys", None),
        ] {
            assert_eq!(below("/shelves/{id}", path).as_deref(), expected, "{path}");
        }
    }
}
