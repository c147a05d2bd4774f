//! Settings for fields that the catalog's code or rules use.

use super::{kind, model, rejects};

#[test]
fn a_setting_that_changes_no_type_is_no_conflict() {
    for setting in ["required = false", "spec = true", "remove = ['filter']"] {
        let model = model(&format!("[kinds.Subnet]\nfields.gateway.{setting}"));
        assert!(kind(&model, "Subnet").builtin.has("before_create"), "{setting}");
    }
    rejects("[kinds.Subnet]\nfields.gateway.required = true", &["relies on `gateway` as it is"]);
}

#[test]
fn an_action_with_code_of_its_own_can_be_switched_off() {
    let model = model("[kinds.Server]\nfields.flavorRef.immutable = true");
    let server = kind(&model, "Server");
    assert!(server.input("flavorRef").unwrap().update.is_none());
    assert!(!server.actions.contains_key("flavorRef"));
}

#[test]
fn a_dropped_field_that_the_code_reads_only_leaves_the_status() {
    let model = model("[kinds.Server]\nfields.server_groups.drop = true");
    assert_eq!(kind(&model, "Server").output("server_groups").unwrap().status, None);
}

#[test]
fn a_rule_goes_with_its_field() {
    let names_the_image = |settings: &str| {
        let model = model(&format!("[kinds.Server]\n{settings}"));
        kind(&model, "Server").rules.iter().any(|it| it.rule.contains("self.imageRef"))
    };
    assert!(names_the_image(""));
    assert!(!names_the_image("fields.imageRef.drop = true"));
}
