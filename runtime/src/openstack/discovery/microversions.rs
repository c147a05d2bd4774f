//! Makes do with a service that is older than the microversion which a request asks for.
//!
//! Nothing is asked in advance. A service names its highest microversion when it refuses one.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::Instant;
use url::Url;

use crate::cloud::{CloudError, Request, Service};
use crate::rest::{Floor, Microversion};

/// How long a refusal is believed. A cloud may be upgraded.
const REMEMBERED_FOR: Duration = Duration::from_secs(600);

/// The highest microversions of the services that have refused one, by versioned root.
#[derive(Default)]
pub(in crate::openstack) struct Ceilings(Mutex<HashMap<Url, (Microversion, Instant)>>);

impl Ceilings {
    /// The microversion to send `request` with.
    pub fn choose(
        &self,
        service: &Service,
        root: &Url,
        request: &Request,
    ) -> Result<Option<String>, CloudError> {
        let known = self.0.lock().get(root).copied();
        let ceiling = known.filter(|(_, at)| at.elapsed() < REMEMBERED_FOR);
        let wanted = request.microversion.and_then(Microversion::parse);
        match (wanted, ceiling) {
            (Some(wanted), Some((ceiling, _))) if ceiling < wanted => {
                let floor = request.floor.unwrap_or(Floor {
                    version: wanted,
                    field: None,
                });
                if ceiling < floor.version {
                    return Err(too_old(service, ceiling, floor));
                }
                Ok(Some(ceiling.to_string()))
            }
            _ => Ok(request.microversion.map(str::to_owned)),
        }
    }

    /// Notes the ceiling that `error` names, and says whether that is why `sent` was refused.
    pub fn learn(&self, root: &Url, sent: Option<&str>, error: &CloudError) -> bool {
        let sent = sent.and_then(Microversion::parse);
        let Some(ceiling) = ceiling_in(error).filter(|ceiling| Some(*ceiling) < sent) else {
            return false;
        };
        self.0
            .lock()
            .insert(root.clone(), (ceiling, Instant::now()));
        true
    }
}

fn ceiling_in(error: &CloudError) -> Option<Microversion> {
    if error.status() != Some(406) {
        return None;
    }
    // Placement and Magnum.
    let body: Value = serde_json::from_str(error.body()).unwrap_or_default();
    if let Some(version) = body["errors"][0]["max_version"].as_str() {
        return Microversion::parse(version);
    }
    // Nova, Cinder and Manila end with it, in any language: "Minimum is 2.1 and maximum is 2.60."
    let words = error
        .message()
        .split(|c: char| !c.is_ascii_digit() && c != '.');
    let versions: Vec<_> = words
        .filter_map(|word| Microversion::parse(word.trim_matches('.')))
        .collect();
    match versions[..] {
        [_asked, _least, most] => Some(most),
        _ => None,
    }
}

fn too_old(service: &Service, ceiling: Microversion, floor: Floor) -> CloudError {
    let what = floor.field.map_or("this kind".to_owned(), |field| {
        format!("the field {field:?}")
    });
    let release = release(service, floor.version);
    let release = release.map_or_else(String::new, |name| format!(" (OpenStack {name} or later)"));
    CloudError::not_sent(format!(
        "{what} needs microversion {} of the {} API{release}, and the cloud's highest is {ceiling}",
        floor.version, service.name
    ))
}

/// The first release that has `version`, by each release's highest in the services' own histories.
fn release(service: &Service, Microversion(major, minor): Microversion) -> Option<&'static str> {
    #[rustfmt::skip]
    let highest: &[(u32, &str)] = match (service.name, major) {
        ("compute", 2) => &[
            (3, "Kilo"), (12, "Liberty"), (25, "Mitaka"), (38, "Newton"), (42, "Ocata"),
            (53, "Pike"), (60, "Queens"), (65, "Rocky"), (72, "Stein"), (79, "Train"),
            (87, "Ussuri"), (88, "Wallaby"), (90, "Xena"), (93, "Zed"), (95, "2023.1"),
            (96, "2024.1"), (100, "2025.1"), (103, "2026.1"), (104, "2026.2"),
        ],
        ("block-storage", 3) => &[
            (0, "Mitaka"), (15, "Newton"), (27, "Ocata"), (43, "Pike"), (50, "Queens"),
            (55, "Rocky"), (59, "Stein"), (60, "Ussuri"), (62, "Victoria"), (64, "Wallaby"),
            (66, "Xena"), (68, "Yoga"), (70, "Zed"), (71, "2024.1"),
        ],
        ("shared-file-system", 2) => &[
            (6, "Liberty"), (15, "Mitaka"), (22, "Newton"), (32, "Ocata"), (40, "Pike"),
            (42, "Queens"), (46, "Rocky"), (49, "Stein"), (51, "Train"), (55, "Ussuri"),
            (57, "Victoria"), (63, "Wallaby"), (65, "Xena"), (70, "Yoga"), (73, "Zed"),
            (78, "2023.1"), (82, "2023.2"), (85, "2024.1"), (87, "2024.2"), (89, "2025.1"),
            (91, "2025.2"), (95, "2026.1"),
        ],
        ("placement", 1) => &[
            (0, "Newton"), (4, "Ocata"), (10, "Pike"), (17, "Queens"), (30, "Rocky"), (31, "Stein"),
        ],
        ("container-infra", 1) if minor >= 9 => &[(9, "Train"), (10, "Wallaby")],
        _ => &[],
    };
    let first = highest.iter().find(|(highest, _)| minor <= *highest);
    first.map(|(_, name)| *name)
}
