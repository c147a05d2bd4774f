//! No password or token shows in anything that the manager writes.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use orc_faults::Kind::Network;
use orc_faults::{Call, Fault, Kube, Reply, Rule, World, eventually, scenario};
use serde_json::{Value, json};

/// Refuses the next such call, quoting the request as a server in debug mode does.
fn quote_back(w: &World, path: &'static str, label: &'static str) {
    let refuse = move |call: &Call| {
        let message = format!("{label} {:?} {}", call.headers.get("x-auth-token"), call.body);
        let reply = Reply::new(400, json!({"error": {"code": 400, "message": message}}));
        call.is("POST", path).then_some(Fault::Refuse(reply))
    };
    w.cloud_proxy.add(Rule::choosing(refuse).times(1));
}

async fn assert_nothing_shows(w: &World, log_format: &str) {
    let good = w.clouds_yaml(&w.cloud_proxy).to_string();
    let wrong_password = "a-wrong-password-5c1d";
    let bad_files = [
        (good.replace(&w.password, wrong_password), "401"),
        (format!("clouds:\n  openstack:\n    auth:\n      password: \"{}\n", w.password), "line"),
        (good.replace("openstack", "renamed"), "renamed"),
    ];
    let manager = w.manager(&["--log-level=trace", "--log-format", log_format]).await;
    for (number, (file, message)) in bad_files.iter().enumerate() {
        w.kube.put_secret(Kube::SECRET, json!({"clouds.yaml": file})).await;
        if number == 0 {
            w.kube.create(Network, "net", json!({})).await;
        }
        w.kube.says(Network, "net", message).await;
    }

    quote_back(w, "/auth/tokens$", "bad login");
    quote_back(w, "/networks$", "bad create");
    // The API server's copy of a Secret can be unreadable too.
    let garble = Fault::edit_reply(|_, reply| reply.body["immutable"] = "no".into());
    let garbled = w.api_proxy.add(Rule::new("GET", "/secrets/", garble).times(1));
    w.kube.put_secret(Kube::SECRET, json!({"clouds.yaml": good})).await;
    // An edit ends the backoff that the failures have built up.
    w.kube.edit(Network, "net", json!({"description": "edited"})).await;
    w.kube.settled(Network, "net").await;
    let last_event = async || {
        let events = w.kube.events().await;
        events
            .iter()
            .any(|it| it["reason"] == "Available")
            .then_some(())
            .ok_or(format!("{events:?}"))
    };
    eventually("the last event", last_event).await;
    assert_eq!(garbled.hits(), 1);

    // These hold every status and every event that it ever wrote.
    let writes =
        Value::from_iter(w.api_proxy.calls("*", "").into_iter().map(|call| call.body)).to_string();
    let outputs =
        [("log", manager.log()), ("writes", writes), ("metrics", manager.metrics().await)];
    for (name, output) in &outputs[..2] {
        assert!(
            output.contains("bad login") && output.contains("bad create"),
            "the {name}: {output}"
        );
    }

    let mut secrets = tokens(&w.cloud_proxy.calls("*", ""), "x-auth-token");
    secrets.extend(tokens(&w.api_proxy.calls("*", ""), "authorization"));
    secrets.extend([w.password.clone(), wrong_password.to_owned()]);
    let files = bad_files.iter().map(|(file, _)| file).chain([&good]);
    secrets.extend(files.map(|file| BASE64_STANDARD.encode(file)));
    for (name, output) in &outputs {
        // A message that is cut short could keep the start of one.
        let shows = |line: &&str| secrets.iter().any(|secret| line.contains(&secret[..20]));
        assert_eq!(output.lines().find(shows), None, "in the {name}");
    }
}

fn tokens(calls: &[Call], header: &str) -> BTreeSet<String> {
    let values = calls.iter().filter_map(|call| call.headers.get(header)?.to_str().ok());
    let tokens =
        BTreeSet::from_iter(values.map(|value| value.trim_start_matches("Bearer ").to_owned()));
    assert!(!tokens.is_empty(), "no call had {header}");
    tokens
}

#[test]
fn with_text_logs() {
    scenario(async |w| assert_nothing_shows(w, "text").await);
}

#[test]
fn with_json_logs() {
    scenario(async |w| assert_nothing_shows(w, "json").await);
}
