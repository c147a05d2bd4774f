//! A pair of resources that calls with bodies of their own join and part.

use orc_faults::{Fault, Rule};
use serde_json::json;

use crate::kind::Kind::*;
use crate::server::Verb::{Create, Delete};
use crate::yard::*;

#[test]
fn a_pair_is_joined_and_parted_once_although_the_replies_are_lost() {
    scenario(async |y| {
        let _manager = y.cluster.manager(&["--controllers=Shed,Toy,ShedToy", LONG_WINDOW]).await;
        y.kube.create(Shed, SHED, json!({})).await;
        y.create(Toy, "red").await;
        y.kube.settled(Shed, SHED).await;
        let toy = y.settled(Toy, "red").await;
        y.plant(ShedToy, "", "a-strangers-toy");
        let before = y.store().all(ShedToy);

        let lose = || y.proxy.add(Rule::new("POST", "/action", Fault::LoseReply).times(1));
        let lost = lose();
        y.kube.create(ShedToy, IT, json!({"shedRef": SHED, "toyRef": IT})).await;
        assert_eq!(y.kube.settled(ShedToy, IT).await.id(), toy);
        assert_eq!(Vec::from_iter(y.ours(ShedToy).into_iter().map(|it| it.id)), [toy]);
        assert_eq!(lost.hits(), 1);

        let lost = lose();
        y.remove(ShedToy).await;
        assert_eq!(lost.hits(), 1);
        assert_eq!(y.store().all(ShedToy), before);
        assert_eq!((y.count(ShedToy, Create), y.count(ShedToy, Delete)), (1, 1));
    });
}
