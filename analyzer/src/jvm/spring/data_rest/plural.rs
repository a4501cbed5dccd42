//! The default path of an entity, by the anglicised plurals of the inflector that Data REST uses.

/// Endings and what replaces them. The first that fits wins.
const ENDINGS: [(&str, &str); 20] = [
    ("child", "children"),
    ("human", "humans"),
    ("man", "men"),
    ("mouse", "mice"),
    ("tooth", "teeth"),
    ("foot", "feet"),
    ("goose", "geese"),
    ("sis", "ses"),
    ("xis", "xes"),
    ("criterion", "criteria"),
    ("datum", "data"),
    ("quiz", "quizzes"),
    ("alf", "alves"),
    ("elf", "elves"),
    ("olf", "olves"),
    ("leaf", "leaves"),
    ("arf", "arves"),
    ("nife", "nives"),
    ("life", "lives"),
    ("wife", "wives"),
];
/// The words in which an `o` after a consonant takes a plain `s`.
const PLAIN_O: [&str; 12] = [
    "auto",
    "casino",
    "dynamo",
    "embryo",
    "pro",
    "macro",
    "manifesto",
    "photo",
    "piano",
    "solo",
    "tempo",
    "todo",
];
const UNCHANGED: [&str; 7] = ["fish", "sheep", "deer", "series", "species", "news", "chassis"];

pub(super) fn plural(entity: &str) -> String {
    let word = crate::jvm::syntax::decapitalised(entity);
    let lower = word.to_ascii_lowercase();
    if UNCHANGED.iter().any(|ending| lower.ends_with(ending)) {
        return word;
    }
    if let Some((ending, new)) = ENDINGS.iter().find(|(ending, _)| lower.ends_with(ending)) {
        // The first letter of the ending keeps its case.
        return format!("{}{}", &word[..=word.len() - ending.len()], &new[1..]);
    }
    let follows_consonant = |last| {
        lower.strip_suffix(last).is_some_and(|stem| !stem.ends_with(['a', 'e', 'i', 'o', 'u']))
    };
    if follows_consonant('y') {
        format!("{}ies", &word[..word.len() - 1])
    } else if follows_consonant('o') && !PLAIN_O.iter().any(|end| lower.ends_with(end))
        || ["s", "x", "z", "ch", "sh"].iter().any(|end| lower.ends_with(end))
    {
        word + "es"
    } else {
        word + "s"
    }
}

#[cfg(test)]
mod tests {
    /// The answers are those of Evo Inflector 1.3.
    #[test]
    fn plurals_are_the_inflectors() {
        let pairs = "Person:persons Category:categories Day:days Status:statuses Todo:todos Demo:demoes \
            Video:videos UserInfo:userInfoes OldChild:oldChildren BookShelf:bookShelves Human:humans \
            Analysis:analyses UserNews:userNews Branch:branches Index:indexes";
        for (entity, expected) in pairs.split(' ').filter_map(|pair| pair.split_once(':')) {
            assert_eq!(super::plural(entity), expected);
        }
    }
}
