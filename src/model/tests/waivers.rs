//! The settings `required-unless` and `newest-by`.

use super::{kind, model, rejects};

#[test]
fn a_text_may_be_left_out_only_for_fields_that_the_spec_has() {
    let excuses = |settings: &str| {
        let model = model(&format!("[kinds.Subnet]\n{settings}"));
        let waiver = kind(&model, "Subnet").waivers.get("cidr");
        waiver.map(|it| it.given.clone()).unwrap_or_default()
    };
    assert_eq!(excuses(""), ["use_default_subnetpool"]);
    assert_eq!(
        excuses("optional-dependencies = ['SubnetPool']"),
        ["subnetpool_id", "use_default_subnetpool"]
    );
    assert!(excuses("fields.cidr.required-unless = []").is_empty());
}

#[test]
fn a_waiver_that_cannot_work_is_reported() {
    let member = |field: &str| format!("[kinds.Member]\nfields.{field}");
    rejects(&member("address.required-unless = ['wieght']"), &["`wieght` is no field", "weight"]);
    rejects(&member("protocol_port.required-unless = ['weight']"), &["has no effect"]);
    rejects(&member("pool_id.required-unless = ['weight']"), &["has no effect"]);
    rejects(&member("address.when-absent = '*'"), &["it needs `required-unless`"]);
}

#[test]
fn any_kind_can_import_the_newest_by_a_field_of_its_status() {
    let model = model("[kinds.Network]\nnewest-by = 'created_at'\n[kinds.Image]\nnewest-by = ''");
    assert_eq!(kind(&model, "Network").newest_by.as_deref(), Some("createdAt"));
    assert!(kind(&model, "Image").newest().is_none());
    rejects("[kinds.Network]\nnewest-by = 'shared'", &["cannot take the newest by `shared`"]);
}
