//! Settings that no crate could keep to.

use orc_scaffold::Generator;

#[test]
fn what_cannot_work_is_refused_as_the_users_mistake() {
    let by = "optional-dependencies = ['Project']\nfields.project_id.refers-by";
    for (settings, expected) in [
        (&format!("{by} = 'nonsense'") as &str, "of Project has no text `nonsense`"),
        ("notes.id = { type = 'string', doc = 'x' }", "`id` cannot name a note"),
        ("fields.id.output-key = 'id'", "`id` is the ID"),
        ("api.id-field = 'tags'", "`tags` cannot be the ID"),
        ("fields.status.secret = true", "`status` cannot hold the state"),
        ("states.field = 'id'", "`id` cannot hold the state"),
        ("states.field = 'updated_at'", "`updated_at` cannot hold the state"),
        ("fields.description.output-key = 'a b'", "no valid key of a Secret"),
        ("exactly-one-of = [['mtu', 'mtu']]", "no spec can have exactly one"),
    ] {
        let text = format!("version = 1\ncrate.name = 'demo'\n[kinds.Network]\n{settings}");
        let said = Generator::new(&text).render().err().expect(settings).to_string();
        assert!(said.contains(expected), "`{expected}` is not in:\n{said}");
    }
    let text = format!("version = 1\ncrate.name = 'demo'\n[kinds.Network]\n{by} = 'name'");
    assert!(Generator::new(&text).render().is_ok());
}
