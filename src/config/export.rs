//! The settings that say what `manager export` makes of a kind.

use super::Pattern;

settings! {
    /// A `[kinds.<Kind>.export]` table.
    ExportSettings {
        /// Whether its resources belong to no project, and so are exported only on request.
        cloud_wide: bool,
        /// The field by which a listing can be narrowed to one project, if not `api.project-field`.
        owner: String,
        /// Patterns of which a listed item must fit one in order to be of this kind.
        only: Vec<Pattern>,
        /// Patterns of the resources that the cloud makes by itself.
        except: Vec<Pattern>,
        /// Fields that a manifest does not state, though a reply shows them.
        omit: Vec<String>,
    }
}
