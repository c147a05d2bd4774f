//! Reads conflict markers. Git makes them longer than seven characters where it follows a rename.

/// Whether a merge, ours or git's, has been left unfinished in `text`.
pub fn are_in(text: &str) -> bool {
    ['<', '>'].iter().all(|&mark| text.lines().any(|line| label(line, mark).is_some()))
}

/// What the markers call their side, if they are git's and none are ours.
pub fn gits_label(text: &str) -> Option<&str> {
    let theirs = text.lines().find_map(|line| label(line, '>'))?;
    (are_in(text) && !text.lines().any(|line| line == "<<<<<<< ours")).then_some(theirs)
}

/// Each conflict, from its first marker to its last.
pub fn conflicts(text: &str) -> impl Iterator<Item = &str> {
    let (mut start, mut end) = (0, 0);
    text.split_inclusive('\n').filter_map(move |line| {
        start = if label(line, '<').is_some() { end } else { start };
        end += line.len();
        label(line, '>').map(|_| &text[start..end])
    })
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
            _ if label(line, '<').is_some() => at = In::Ours,
            In::Ours if label(line, '|').is_some() => at = In::Original,
            In::Ours | In::Original if after(line, '=') == Some("\n") => at = In::Theirs,
            _ if label(line, '>').is_some() => at = In::Both,
            In::Both => [&mut ours, &mut theirs].into_iter().for_each(|side| side.push_str(line)),
            In::Ours => ours.push_str(line),
            In::Theirs => theirs.push_str(line),
            In::Original => {}
        }
    }
    [ours, theirs]
}

fn label(line: &str, mark: char) -> Option<&str> {
    after(line, mark)?.strip_prefix(' ')
}

fn after(line: &str, mark: char) -> Option<&str> {
    let rest = line.trim_start_matches(mark);
    (7..=9).contains(&(line.len() - rest.len())).then_some(rest)
}
