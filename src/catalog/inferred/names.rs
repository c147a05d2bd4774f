//! Gives each resource of a document a name for its kind that no other has.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::candidates::Namer;
use super::kinds;
use crate::naming;
use crate::stages::api::openapi::{Outline, Survey};

/// The characters of a name that leave room for a number.
const STEM: usize = 44;

pub struct Names {
    pub kind: String,
    /// A shorter name, which other kinds may have too.
    pub alias: Option<String>,
    /// Its name in the first edition, if that is another.
    pub former: Option<String>,
}

/// The names of each resource. None gets a name that the first edition gave to another.
pub fn of(survey: &Survey) -> Vec<Names> {
    let (outlines, is_first) = (&survey.outlines, survey.edition.is_first());
    let first = of_the_first_edition(outlines);
    let mut owners: HashMap<_, _> = first.iter().map(|(at, (name, _))| (key(name), *at)).collect();
    let mut chosen = HashMap::new();
    if is_first {
        chosen.extend(first.iter().map(|(at, (name, _))| (*at, name.clone())));
        for (at, alias) in first.iter().filter_map(|(at, it)| Some((at, it.1.as_ref()?))) {
            owners.entry(key(alias)).or_insert(*at);
        }
    }

    let namer = Namer::new(outlines, &survey.lexicon, &survey.api.title);
    let (short, candidates): (Vec<_>, Vec<_>) =
        outlines.iter().map(|it| namer.candidates(it)).unzip();
    // A name that is good enough stays, since scripts may use it.
    let is_good = |at: usize, name: &String| {
        owners[&key(name)] == at
            && (short[at].as_ref() == Some(name) || candidates[at].contains(name))
    };
    chosen.extend(
        first.iter().filter(|(at, it)| is_good(**at, &it.0)).map(|(at, it)| (*at, it.0.clone())),
    );
    // Of those that want one name, an item that a `POST` makes has a better claim than a mere link.
    let claim = |at: usize| (!outlines[at].is_made_by_post(), namer.depth(&outlines[at]));
    for round in 0..candidates.iter().map(Vec::len).max().unwrap_or(0) {
        let mut wanted = HashMap::<_, Vec<_>>::new();
        // One that keeps a longer name is still a rival for the shortest, which would say too little.
        for at in (0..outlines.len()).filter(|at| round == 0 || !chosen.contains_key(at)) {
            let name = candidates[at].get(round).map(|it| key(it));
            if let Some(name) = name.filter(|it| owners.get(it).is_none_or(|owner| *owner == at)) {
                wanted.entry(name).or_default().push(at);
            }
        }
        for (name, mut rivals) in wanted {
            rivals.sort_by_key(|at| claim(*at));
            let (best, (is_link, depth)) = (rivals[0], claim(rivals[0]));
            let next = rivals.get(1).map(|at| claim(*at));
            let is_clear = next.is_none_or(|next| next.0 != is_link || (depth == 0 && next.1 > 0));
            if is_clear && !chosen.contains_key(&best) {
                owners.insert(name, best);
                chosen.insert(best, candidates[best][round].clone());
            }
        }
    }
    let mut taken: HashSet<_> = owners.into_keys().collect();
    let mut numbers = HashMap::new();
    let name = |(at, (short, candidates)): (usize, (Option<String>, &Vec<String>))| {
        let kind = chosen.remove(&at).unwrap_or_else(|| {
            let free = candidates.iter().rfind(|it| !taken.contains(&key(it))).cloned();
            let stem = candidates.last().map_or("Item", |it| &it[..it.len().min(STEM)]);
            let number = numbers.entry(stem.to_owned()).or_insert(2_usize..);
            let mut all = free.into_iter().chain(number.map(|number| format!("{stem}{number}")));
            all.find(|it| taken.insert(key(it))).unwrap_or_default()
        });
        let (former, alias) = first.get(&at).cloned().unzip();
        let alias = alias.flatten().or(short.filter(|it| *it != kind && !is_first));
        Names { alias, former: former.filter(|it| *it != kind), kind }
    };
    short.into_iter().zip(&candidates).enumerate().map(name).collect()
}

/// The name and the alias of each plain collection, by its place among `outlines`.
fn of_the_first_edition(outlines: &[Outline]) -> BTreeMap<usize, (String, Option<String>)> {
    let plain =
        outlines.iter().enumerate().filter_map(|(at, it)| Some((at, it.plain_name.clone()?)));
    let mut plain = Vec::from_iter(plain);
    plain.sort_by(|a, b| a.1.path.cmp(&b.1.path));
    let (places, names): (Vec<_>, Vec<_>) = plain.into_iter().unzip();
    places.into_iter().zip(kinds::names(&names)).collect()
}

/// What two names must differ in: Kubernetes knows a kind by its plural, in lower case.
fn key(name: &str) -> String {
    naming::plural(&naming::singular(&name.to_lowercase()))
}
