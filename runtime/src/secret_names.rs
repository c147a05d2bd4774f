// Tells a secret by its name. The generator includes this file too, so that what it keeps out of a
// CRD and what the runtime keeps out of a status go by one list. It may use only `std`.

/// Endings of a name without its separators: `rootPassword`, `privatekey`.
const ENDINGS: &str = "activationcode adminpass authorizationheader backupcode bindpass \
    connectionstring connectionuri connectionurl connecturi credential keytab kubeconfig otpseed \
    p12file passcode passphrase passwd password pfxfile recoverycode saltedvalue secret \
    serviceaccountjson token";

/// Last words that are too short to tell anything as the end of a longer word.
const LAST_WORDS: &str = "authorization bearer blob community cvc cvv dsn hmac jwk jwt otp p12 \
    pass pfx pin pkcs12 psk pw pwd salt";

/// What makes a key a secret when it stands before `key`.
const SORTS_OF_KEY: &str = "access account activation admin api app application auth \
    authentication ca cert certificate client consumer crypto decryption encryption hmac ingest \
    integration licence license master preshared priv private recovery registration root secret \
    server service session shared sign signing ssl storage stream subscription tls tsig unlock \
    unseal webhook write";

/// Last words that say only how a value is carried: `client_key_data`, `password_hash`.
const CARRIERS: &str =
    "alt b64 base64 content data hash hashed hex json pem plain plaintext string text value";

/// Tokens that lead through a listing, or tell one request from another.
const MERE_TOKENS: &str = "clientrequesttoken continuationtoken continuetoken cursortoken \
    idempotencytoken nexttoken pagetoken paginationtoken pagingtoken pertoken synctoken";

/// First words of a name that says something about secrets, and holds none.
const ABOUT: &str = "allow allowed disable enable has is masked max min num require required \
    supported total use";

/// Parts of a word that may lead to a secret.
const HINTS: &str = "auth blob cert community content cookie cred hash jwt key pass payload \
    plaintext private psk pwd salt secret signature token";

/// Last words that say what sort a thing is, and so give no secret away.
const SORTS: &str = "algorithm encoding format mode type";

/// Whether a text under `name`, in any case convention, is taken for a secret.
pub(crate) fn names_a_secret(name: &str) -> bool {
    let mut words = words_of(name);
    if words.len() > 1 && is_among(&words[0], ABOUT) {
        return false;
    }
    while !ends_in_a_secret(&words) {
        let is_carrier = |word: &mut String| is_among(word, CARRIERS) || word.parse::<u8>().is_ok();
        if words.pop_if(is_carrier).is_none() {
            return false;
        }
        // Data under a key is the key itself.
        if words == ["key"] {
            return true;
        }
    }
    true
}

/// Whether `name` has anything to do with secrets. It suits places where hiding too much costs little.
pub(crate) fn hints_at_a_secret(name: &str) -> bool {
    let words = words_of(name);
    let whole = words.concat();
    let has_hint = |word: &String| HINTS.split(' ').any(|hint| word.contains(hint));
    let is_sort = words.last().is_some_and(|last| is_among(last, SORTS));
    names_a_secret(name) || (!is_sort && (words.iter().any(has_hint) || whole.contains("userdata")))
}

/// Whether `word` is in a `list` that has spaces between its words.
pub(crate) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn ends_in_a_secret(words: &[String]) -> bool {
    let whole = words.concat();
    // Several tokens of some sort are a count more often than not.
    let is_count = words.len() > 1 && whole.ends_with("tokens");
    let ends = |text: &str, list: &str| list.split(' ').any(|ending| text.ends_with(ending));
    let is_secret = |whole: &str| {
        let is_key = whole.strip_suffix("key").is_some_and(|rest| {
            let before = words.len().checked_sub(2).map(|at| &*words[at]);
            is_among(rest, SORTS_OF_KEY)
                || ends(rest, "access api private secret")
                || before.is_some_and(|word| is_among(word, SORTS_OF_KEY) && rest.ends_with(word))
        });
        is_key || (ends(whole, ENDINGS) && !ends(whole, MERE_TOKENS))
    };
    words.last().is_some_and(|last| is_among(last, LAST_WORDS))
        || is_secret(whole.trim_end_matches(char::is_numeric))
        || (!is_count && whole.strip_suffix('s').is_some_and(is_secret))
}

/// The lower-case words of a name: `SigningCAKey` has three.
fn words_of(name: &str) -> Vec<String> {
    let letters: Vec<_> = name.chars().collect();
    let mut spaced = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let follows_lower = at > 0 && !letters[at - 1].is_uppercase();
        let leads_lower = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase() && (follows_lower || leads_lower) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    let words = spaced.split(|letter: char| !letter.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty());
    words.map(str::to_owned).collect()
}
