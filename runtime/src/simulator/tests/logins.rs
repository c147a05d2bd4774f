//! The ways to log in, and the files of the Secret.

use std::fs;

use serde_json::json;

use super::*;
use crate::simulator::login::SECRET;

#[tokio::test]
async fn each_login_takes_its_own_files_and_no_other_secret() {
    let base_path = "/api";
    let header = "X-Key";
    for login in [
        Login::Keystone,
        TOKEN,
        Login::Key { base_path, header },
        Login::OAuth2 { base_path },
    ] {
        let shop = Shop::with(login, vec![resource("Toy", TOYS)]).await;
        let id = shop.make(&TOYS, json!({})).await;

        let mut files = login.files(&shop.url);
        files
            .values_mut()
            .for_each(|text| *text = text.replace(SECRET, "wrong"));
        let read = async {
            let session = connect(login, files).await?;
            Api::new(&*session, &TOYS, &NO_PARENTS)
                .get::<Value>(&id)
                .await
        };
        let error = read.await.unwrap_err().to_string();
        assert!(
            error.contains("not the simulator's credentials"),
            "{login:?}: {error}"
        );
    }
}

#[tokio::test]
async fn a_resource_is_made_in_the_logins_project() {
    let toys = TOYS.project_field("project_id");
    let shop = Shop::with(Login::Keystone, vec![resource("Toy", toys)]).await;
    let id = shop.make(&toys, json!({})).await;
    let project = shop.session.scope().project.unwrap();
    assert_eq!(shop.read(&toys, &id).await["project_id"], project);
}

#[test]
fn only_an_earlier_runs_credentials_are_overwritten() {
    let folder = std::env::temp_dir().join(crate::simulator::cloud::uuid());
    let write = |url| credentials::write(&folder, &Login::Keystone.files(url));
    let file = folder.join("clouds.yaml");
    write("http://first").unwrap();
    write("http://second").unwrap();
    assert!(fs::read_to_string(&file).unwrap().contains("http://second"));

    let extended = fs::read_to_string(&file).unwrap() + "  mine: {password: real}\n";
    for text in [&extended, "a real password"] {
        fs::write(&file, text).unwrap();
        let refusal = write("http://third").unwrap_err().to_string();
        assert!(refusal.contains("it has clouds.yaml"), "{refusal}");
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
    fs::remove_dir_all(folder).unwrap();
}
