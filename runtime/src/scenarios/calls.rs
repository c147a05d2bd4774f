//! The methods that the actuators here have in common.

/// Those that call the collection as a generated actuator does.
macro_rules! plain_calls {
    () => {
        fn id(remote: &Value) -> String {
            remote["id"].as_str().unwrap().to_owned()
        }

        async fn create(cx: &Context, request: &Self::Create) -> Result<Value> {
            Ok(cx.api().create(request).await?)
        }

        async fn get(cx: &Context, id: &str) -> Result<Value> {
            Ok(cx.api().get(id).await?)
        }

        async fn delete(cx: &Context, remote: &Value) -> Result<()> {
            Ok(cx.api().delete(&Self::id(remote)).await?)
        }
    };
}

/// Both searches, for a kind that they find by its name alone.
macro_rules! found_by_name {
    () => {
        fn lookalikes(request: &Value) -> Search {
            Search::new().query("name", &request["name"])
        }

        fn import(_: &Context, filter: &Value) -> Result<Search> {
            Ok(Search::new().query("name", &filter["name"]))
        }
    };
}
