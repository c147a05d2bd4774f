//! Reads conflict markers.

/// Whether a merge, ours or git's, has been left unfinished in `text`.
pub fn are_in(text: &str) -> bool {
    ["<<<<<<< ", ">>>>>>> "].iter().all(|marker| text.lines().any(|line| line.starts_with(marker)))
}

/// What the markers call their side, if they are git's and none are ours.
pub fn gits_label(text: &str) -> Option<&str> {
    let label = text.lines().find_map(|line| line.strip_prefix(">>>>>>> "))?;
    (are_in(text) && !text.lines().any(|line| line == "<<<<<<< ours")).then_some(label)
}

/// The text with each conflict decided for our side, and for theirs.
pub fn sides(text: &str) -> [String; 2] {
    #[derive(Clone, Copy, PartialEq)]
    enum In {
        Both,
        Ours,
        Original,
        Theirs,
    }
    let (mut ours, mut theirs, mut at) = (String::new(), String::new(), In::Both);
    for line in text.split_inclusive('\n') {
        match at {
            _ if line.starts_with("<<<<<<< ") => at = In::Ours,
            In::Ours if line.starts_with("|||||||") => at = In::Original,
            In::Ours | In::Original if line.trim_end() == "=======" => at = In::Theirs,
            _ if line.starts_with(">>>>>>> ") => at = In::Both,
            In::Both => [&mut ours, &mut theirs].into_iter().for_each(|side| side.push_str(line)),
            In::Ours => ours.push_str(line),
            In::Theirs => theirs.push_str(line),
            In::Original => {}
        }
    }
    [ours, theirs]
}
