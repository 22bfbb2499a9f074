//! The words that property names are read for: English, Spanish, and some German and French.

/// Lower-case words without accents, separated by spaces.
#[derive(Clone, Copy)]
pub struct Words(&'static str);

impl Words {
    pub fn has(self, word: &str) -> bool {
        self.0.split_whitespace().any(|known| known == word)
    }

    pub fn has_any(self, words: &[String]) -> bool {
        words.iter().any(|word| self.has(word))
    }
}

pub const TENANTS: Words = Words("tenant inquilino mandant locataire");
pub const OWNERS: Words = Words(
    "account buyer client company customer device employee member org organisation organization \
    owner partition patient pk player sensor subscriber user vehicle workspace cliente cuenta dispositivo empresa \
    organizacion paciente usuario benutzer geraet kunde kunden konto appareil compte utilisateur",
);
pub const IDENTIFIERS: Words =
    Words("id uid uuid guid key pk sk sku isbn vin arn clave identificador identifiant");
/// These make an identifier only of a noun that is nothing else: `orderNumber`, but not `zipCode`.
pub const LABELS: Words =
    Words("code no nr num number ref serial login handle username isin symbol ticker codigo numero nummer");
pub const CATEGORIES: Words = Words(
    "brand browser category channel city class color colour country currency district error firmware flag gender genre \
    kind lang language level locale method mode model os plan platform postal postcode priority province region role segment \
    severity sex state status tier type unit version zip categoria ciudad estado idioma moneda pais tipo land stadt typ pays ville",
);
pub const TIMES: Words = Words(
    "at created date datetime day hour minute modified month on time timestamp ts updated week year \
    ano anio creado dia fecha hora mes datum zeit jour",
);
pub const MEASURES: Words = Words(
    "age altitude amount area balance battery bytes cents cost count delay depth distance duration fee height humidity income lat latency \
    latitude length lng lon longitude milliseconds ms percent points population pressure price qty quantity rate rating reading score seconds \
    size speed sum tax temp temperature total value views volume weight width bateria cantidad centimos edad humedad importe lectura monto \
    precio puntos saldo temperatura valor betrag menge preis montant prix",
);
pub const TEXTS: Words = Words(
    "body comment content description label message name note notes subject summary text title uri url \
    comentario descripcion mensaje nombre texto titulo beschreibung nom",
);
pub const NAMES: Words = Words("name nom nombre");
pub const PERSONAL: Words = Words(
    "address birth birthdate birthday dob email firstname fullname iban ip lastname mail mobile passport \
    password phone secret ssn street surname telephone token apellido apellidos correo direccion dni telefono adresse nachname \
    telefon vorname",
);
pub const PERSON_NAMES: Words = Words("first last full given family display middle contact screen");
/// Words that end in "id" or "key" by accident.
pub const NOT_IDS: Words = Words(
    "acid android avoid fluid grid humid hybrid invalid liquid madrid paid prepaid rapid solid unpaid valid void \
    donkey hockey hotkey jockey monkey passkey turkey whiskey",
);

/// These mark an identifier when they come first, as in `id_cliente`.
pub const LEADING_IDENTIFIERS: Words = Words("id codigo clave");
/// These make a count of a plural that follows them, as in `number_of_reviews`.
pub const COUNTS: Words = Words("n num number");
/// These owners have names, but are not people.
pub const THINGS: Words = Words("device sensor vehicle");
/// A category of this kind with its own id is an entity, where a status with one is still a status.
pub const ENTITY_CATEGORIES: Words = Words("category categoria brand channel model");
/// Things that happen once and are over.
pub const EPISODES: Words = Words(
    "basket booking call cart checkout correlation delivery encounter event invoice job journey order payment \
    purchase receipt request reservation ride run session shipment ticket trace transaction trip visit factura pedido \
    sesion visita bestellung rechnung sitzung commande facture",
);
/// Whoever handles or writes a document that belongs to something else.
pub const ACTORS: Words = Words(
    "agent approver assignee author cashier clerk editor operator reviewer salesperson sender staff teller autor cajero \
    vendedor sachbearbeiter auteur",
);
/// These own a timesheet, and only handle what has a customer.
pub const STAFF: Words = Words("employee empleado mitarbeiter");
/// Things that gather what several people write.
pub const THREADS: Words =
    Words("chat conversation dialog dialogue discussion issue post thread conversacion hilo unterhaltung");
/// The kind of a document, and what is said to be of that kind in a name such as `entityType`.
pub const TYPES: Words = Words(
    "class collection discriminator doctype entity entitytype kind label model t table type typename tipo typ",
);
pub const TYPED: Words =
    Words("data doc document event item message name object record resource row documento");
/// How far along something is, which changes.
pub const STATUSES: Words = Words("phase stage state status step estado etat statut zustand");
/// A stretch of the calendar.
pub const PERIODS: Words =
    Words("bucket date day hour month period quarter season sprint week weekday year dia mes");
/// Things of which one is under way at a time, and then gives way to the next.
pub const ROUNDS: Words = Words(
    "batch campaign cycle edition epoch iteration period release round season semester sprint term wave",
);
/// These say that a time is when the document came to be.
pub const CREATION: Words =
    Words("created creation creado event occurred ordered published timestamp ts time");
/// These say that a time is rewritten, or is about something other than the document.
pub const OTHER_TIMES: Words = Words("birth born deleted due end expires expiry last modified stop updated");
/// These are identifiers that people choose, and may recognise each other by.
pub const HANDLES: Words = Words("login handle username");

// The rest say only whether values may be shown, and change no role.

/// A short value is masked too under any of these.
pub const SENSITIVE: Words = Words(
    "access api apikey auth authorization bank bday bearer birth birthdt born geburtsdatum mfa nacimiento naissance reset \
    totp verification card cookie credential credentials csrf cvc cvv diagnosis \
    insurance jwt licence license mrn msisdn national nhs nonce otp pan passcode passport password passwd pin passkey private pwd \
    refresh salt secret security signature social ssn token",
);
/// The code of one of these opens something.
pub const LOCKS: Words =
    Words("activation alarm confirmation door entry lock lockbox recovery safe sms unlock");
/// Services start their keys with these, so that scanners can find them.
pub const SECRET_PREFIXES: Words = Words("ghp gho glpat key live pat rk whsec xoxb xoxp");
/// The id of one of these lets its bearer in.
pub const SESSIONS: Words = Words("jsession phpsess sess session sesion sitzung");
pub const PLAIN_IDS: Words = Words("id uid uuid guid pk sk sku isbn identificador identifiant");
pub const NAME_ENDINGS: Words = Words("code codigo name no nr num number numero nummer ref slug");
/// A key of one of these is an id. Any other may open something.
pub const KEYED: Words =
    Words("customer date day hash item month order partition product range row shard sort synthetic");
pub const IMPERSONAL: Words = Words(
    "airline airport app application branch building carrier cluster company department device empresa factory fleet \
    forum game hotel item league machine merchant org organisation organizacion organization plant product producto \
    project sensor service shop site station store team tienda venue warehouse workspace",
);
pub const KINDS: Words = Words(
    "action area county environment event format market operation outcome queue result sector stage symbol ticker \
    territory timezone topic zone",
);
pub const STAND_INS: Words = Words(
    "admin anonymous default empty false guest na nan none null other system test true undefined unknown",
);

/// Whether a word is one that we know for a kind of thing, and so is no person's name.
pub fn is_noun(word: &str) -> bool {
    [TENANTS, OWNERS, EPISODES, IMPERSONAL, PERIODS, PLAIN_IDS, STAND_INS].iter().any(|nouns| nouns.has(word))
}
