//! The flags that a crate adds to the manager's.

use std::any::type_name;
use std::collections::HashMap;

use clap::builder::BoolishValueParser;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command};

use crate::shared::Shared;

/// Structs that derive [`Args`].
#[derive(Default)]
pub(super) struct OwnFlags(Vec<Set>);

struct Set {
    name: &'static str,
    declare: fn(Command) -> Command,
    keep: fn(&ArgMatches, &Shared) -> Result<(), clap::Error>,
}

impl OwnFlags {
    pub fn add<F: Args + Send + Sync + 'static>(&mut self) {
        self.0.push(Set {
            name: type_name::<F>(),
            declare: F::augment_args,
            keep: |matches, shared| F::from_arg_matches(matches).map(|it| shared.insert(it)),
        });
    }

    /// Adds them to the manager's `command`, unless two flags would have the same name.
    ///
    /// clap finds a clash only in a debug build, and panics. A release build would ignore one flag.
    pub fn declare(&self, mut command: Command) -> Result<Command, clap::Error> {
        let mut built_in = command.clone();
        built_in.build(); // This adds --help and --version.
        let built_in = names(&built_in).map(|name| (name, "the manager"));
        let mut owners: HashMap<_, _> = built_in.collect();

        for set in &self.0 {
            // On a command of its own, so that the struct's doc comment is not the manager's help.
            let own = (set.declare)(Command::new("").next_help_heading("This crate's options"));
            for name in names(&own) {
                if let Some(owner) = owners.insert(name.clone(), set.name) {
                    let set = set.name;
                    let message =
                        format!("{set} has {name}, which {owner} has already; rename it\n");
                    return Err(clap::Error::raw(ErrorKind::ArgumentConflict, message));
                }
            }
            command = command
                .args(
                    own.get_arguments()
                        .cloned()
                        .map(as_go_switch)
                        .map(for_every_command),
                )
                .groups(own.get_groups().cloned());
        }
        Ok(command)
    }

    /// Puts each struct, filled in from `matches`, into `shared`.
    pub fn keep(&self, matches: &ArgMatches, shared: &Shared) -> Result<(), clap::Error> {
        self.0
            .iter()
            .try_for_each(|set| (set.keep)(matches, shared))
    }
}

/// All that must be unique in a command, as a message would name it.
fn names(command: &Command) -> impl Iterator<Item = String> {
    let flags = command.get_arguments().flat_map(|flag| {
        let aliases = flag.get_all_aliases().unwrap_or_default();
        let short_aliases = flag.get_all_short_aliases().unwrap_or_default();
        let long = flag.get_long().into_iter().chain(aliases);
        let short = flag.get_short().into_iter().chain(short_aliases);
        long.map(|name| format!("the flag --{name}"))
            .chain(short.map(|letter| format!("the flag -{letter}")))
            .chain([format!("a field named `{}`", flag.get_id())])
    });
    let groups = command.get_groups();
    flags.chain(groups.map(|group| format!("a struct or group named `{}`", group.get_id())))
}

/// Hooks run for `export` and `plan` too. clap lets a required flag stand only before those.
fn for_every_command(flag: Arg) -> Arg {
    let is_optional = !flag.is_required_set() && !flag.is_positional();
    flag.global(is_optional)
}

/// Lets a switch take `=true` and `=false`, as the manager's own do.
fn as_go_switch(flag: Arg) -> Arg {
    if !matches!(flag.get_action(), ArgAction::SetTrue) {
        return flag;
    }
    flag.action(ArgAction::Set)
        .num_args(0..=1)
        .require_equals(true)
        .default_value("false")
        .default_missing_value("true")
        .value_name("BOOL")
        .value_parser(BoolishValueParser::new())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::manager::extend::duration;
    use crate::manager::flags::Flags;

    /// Not for the help.
    #[derive(Debug, PartialEq, Args)]
    struct Audit {
        /// How often to audit
        #[arg(long, default_value = "1m", value_parser = duration)]
        audit_period: Duration,
        #[arg(long)]
        strict: bool,
    }

    fn read<F: Args + Send + Sync + 'static>(line: &str) -> Result<Shared, String> {
        let (mut own, shared) = (OwnFlags::default(), Shared::default());
        own.add::<Audit>();
        own.add::<F>();
        let arguments = ["manager"].into_iter().chain(line.split_whitespace());
        let flags = Flags::read("my_crate", "1", &[], &own, &shared, arguments);
        flags.map(|_| shared).map_err(|error| error.to_string())
    }

    /// It has the name of the manager's own struct.
    mod other {
        #[derive(clap::Args)]
        pub struct Flags {
            #[arg(long, default_value = "3")]
            pub retries: u8,
        }
    }

    #[test]
    fn they_are_read_beside_the_managers_and_in_the_same_spellings() {
        for (line, seconds, strict) in [
            ("", 60, false),
            ("--audit-period 5s --leader-elect --strict", 5, true),
            ("-audit-period=1s -audit-period 2s -strict", 2, true),
            ("-strict -strict=false", 60, false),
        ] {
            let shared = read::<other::Flags>(line).unwrap();
            let audit_period = Duration::from_secs(seconds);
            let expected = Audit {
                audit_period,
                strict,
            };
            assert_eq!(*shared.get::<Audit>().unwrap(), expected, "{line}");
            assert_eq!(shared.get::<other::Flags>().unwrap().retries, 3);
        }
        let error = read::<other::Flags>("--retries 300").unwrap_err();
        assert!(error.contains("'300' for '--retries"), "{error}");
    }

    #[test]
    fn the_help_has_them_under_a_heading_after_the_managers() {
        let help = read::<other::Flags>("--help").unwrap_err();
        assert!(help.starts_with("Runs the controllers"), "{help}");
        let (built_in, own) = help.split_once("This crate's options:").unwrap();
        assert!(built_in.contains("--leader-elect") && built_in.contains("--version"));
        assert!(own.contains("How often to audit") && own.contains("--retries"));
    }

    #[test]
    fn a_clash_names_both_sides() {
        macro_rules! check {
            ($field:ident, ($($setting:tt)*), $expected:literal) => {{
                #[derive(Args)]
                struct Mine {
                    #[arg($($setting)*)]
                    $field: bool,
                }
                let error = read::<Mine>("").unwrap_err();
                assert!(error.contains(concat!("Mine has ", $expected)), "{error}");
            }};
        }
        check!(namespace, (long), "the flag --namespace, which the manager");
        check!(mine, (long, alias = "zap-devel"), "the flag --zap-devel,");
        check!(host, (short), "the flag -h, which the manager");
        check!(concurrency, (long = "x"), "a field named `concurrency`,");
        check!(strict, (long), "the flag --strict, which orc_runtime::");
    }
}
