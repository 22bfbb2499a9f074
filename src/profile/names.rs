//! What a property's name suggests. It is only evidence: names come in any language, or in none.

use crate::data::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    /// An identifier that every caller knows.
    Tenant,
    /// An identifier of whoever or whatever the documents belong to.
    Owner,
    Identifier,
    None,
    Category,
    Time,
    Measure,
    Text,
    Personal,
}

const TENANTS: &str = "tenant inquilino mandant locataire";
const OWNERS: &str = "account buyer client company customer device employee member org organisation organization \
    owner partition patient pk player sensor subscriber user vehicle workspace cliente cuenta dispositivo empresa \
    organizacion paciente usuario benutzer geraet kunde kunden konto appareil compte utilisateur";
const IDENTIFIERS: &str = "id uid uuid guid key pk sk sku isbn vin arn clave identificador identifiant";
/// These make an identifier only of a noun that is nothing else: `orderNumber`, but not `zipCode`.
const LABELS: &str = "code no nr num number ref serial login handle username codigo numero nummer";
const CATEGORIES: &str = "brand browser category channel city class color colour country currency district error firmware flag gender genre \
    kind lang language level locale method mode model os plan platform postal postcode priority province region role segment \
    severity sex state status tier type unit version zip categoria ciudad estado idioma moneda pais tipo land stadt typ pays ville";
const TIMES: &str = "at created date datetime day hour minute modified month on time timestamp ts updated week year \
    ano anio creado dia fecha hora mes datum zeit jour";
const MEASURES: &str = "age amount balance battery bytes cents cost count delay distance duration fee height humidity lat latency \
    latitude length lng lon longitude milliseconds ms percent points pressure price qty quantity rate rating reading score seconds \
    size speed sum tax temp temperature total value views weight width bateria cantidad centimos edad humedad importe lectura monto \
    precio puntos saldo temperatura valor betrag menge preis montant prix";
const TEXTS: &str = "body comment content description label message name note notes subject summary text title uri url \
    comentario descripcion mensaje nombre texto titulo beschreibung nom";
const PERSONAL: &str = "address birth birthdate birthday dob email firstname fullname iban ip lastname mail mobile passport \
    password phone secret ssn street surname telephone token apellido apellidos correo direccion dni telefono adresse nachname \
    telefon vorname";
const PERSON_NAMES: &str = "first last full given family display middle contact screen";
/// Words that end in "id" by accident.
const NOT_IDS: &str = "acid android avoid fluid grid humid hybrid invalid liquid madrid paid prepaid rapid solid unpaid valid void";

fn among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

/// `customerID`, `customer_id` and `customerid` all give `customer`, `id`.
fn words(name: &str) -> Vec<String> {
    let chars: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (at, &c) in chars.iter().enumerate() {
        let follows_lower = at > 0 && chars[at - 1].is_lowercase();
        if c.is_uppercase() && (follows_lower || chars.get(at + 1).is_some_and(|next| next.is_lowercase())) {
            spaced.push(' ');
        }
        let plain = "áéíóúñ"
            .chars()
            .position(|accented| c.to_lowercase().eq([accented]))
            .map(|at| b"aeioun"[at].into());
        spaced.extend(if c.is_alphabetic() { plain.unwrap_or(c) } else { ' ' }.to_lowercase());
    }
    let split =
        |word: &str| match word.strip_suffix("id").filter(|stem| stem.len() > 2 && !among(NOT_IDS, word)) {
            Some(stem) => vec![stem.to_string(), "id".into()],
            None => vec![word.to_string()],
        };
    spaced.split_whitespace().flat_map(split).collect()
}

impl Hint {
    pub(super) fn of(path: &Path) -> Self {
        let mut own = words(path.name());
        // `/user/id` reads as `userId`.
        if let ([_], [.., parent, _]) = (&own[..], path.names())
            && (among(IDENTIFIERS, &own[0]) || own[0] == "name")
        {
            own.splice(0..0, words(parent));
        }
        let (Some(first), Some(last)) = (own.first(), own.last()) else { return Self::None };
        let has = |list| own.iter().any(|word| among(list, word));
        let is_id = among(IDENTIFIERS, last) || ["id", "codigo", "clave"].contains(&first.as_str());
        let is_label = among(LABELS, last) || among(LABELS, first);
        if ["n", "num", "number"].contains(&first.as_str()) && last.ends_with('s') {
            return Self::Measure;
        }
        // English puts the noun last, apart from an "id" or a "code"; Spanish puts it first.
        let noun = own.iter().rfind(|word| !among(IDENTIFIERS, word) && !among(LABELS, word)).unwrap_or(last);
        let classes = [
            (CATEGORIES, Self::Category),
            (TIMES, Self::Time),
            (MEASURES, Self::Measure),
            (TEXTS, Self::Text),
        ];
        let class =
            [noun, first].into_iter().find_map(|word| classes.iter().find(|(list, _)| among(list, word)));
        let is_noun = |list| among(list, last) || ((is_id || is_label) && class.is_none() && has(list));
        match class {
            _ if has(PERSONAL) && !is_id && !among(CATEGORIES, last) => Self::Personal,
            Some((_, Self::Text))
                if last == "name" && (has(PERSON_NAMES) || has(OWNERS) && !has("device sensor vehicle")) =>
            {
                Self::Personal
            }
            None if is_noun(TENANTS) => Self::Tenant,
            None if is_noun(OWNERS) => Self::Owner,
            // A category with its own id is an entity; a status with one is still a status.
            Some((_, Self::Category)) if is_id && !has("category categoria brand channel model") => {
                Self::Category
            }
            _ if is_id => Self::Identifier,
            Some(&(_, hint)) => hint,
            None if is_label => Self::Identifier,
            None => Self::None,
        }
    }

    pub fn is_identifier(self) -> bool {
        self <= Self::Identifier
    }

    /// Whether the name says that a time is when the document came to be.
    pub(super) fn says_created(path: &Path) -> bool {
        words(path.name()).iter().any(|word| {
            among("created creation creado event occurred ordered published timestamp ts time", word)
        })
    }

    /// Whether the name says that a time is rewritten, or is about something other than the document.
    pub(super) fn says_other_time(path: &Path) -> bool {
        words(path.name())
            .iter()
            .any(|word| among("birth born deleted due end expires expiry last modified stop updated", word))
    }

    /// Whether an identifier is one that people choose, and may recognise each other by.
    pub(super) fn says_handle(path: &Path) -> bool {
        words(path.name()).iter().any(|word| among("login handle username", word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_in_any_case_and_word_order() {
        let cases = [
            ("TenantID", Hint::Tenant),
            ("customerid", Hint::Owner),
            ("id_cliente", Hint::Owner),
            ("user/id", Hint::Owner),
            ("orderNumber", Hint::Identifier),
            ("categoryId", Hint::Identifier),
            ("statusId", Hint::Category),
            ("zipCode", Hint::Category),
            ("MediaTypeId", Hint::Category),
            ("number_of_reviews", Hint::Measure),
            ("deviceType", Hint::Category),
            ("país", Hint::Category),
            ("amountPaid", Hint::Measure),
            ("fechaPedido", Hint::Time),
            ("phoneNumber", Hint::Personal),
            ("customerName", Hint::Personal),
            ("productName", Hint::Text),
            ("f1", Hint::None),
        ];
        for (name, hint) in cases {
            assert_eq!(Hint::of(&name.parse().unwrap()), hint, "{name}");
        }
    }
}
