//! Objects in Azure Storage and S3, read in ranges and never copied to disk.

use std::io;
use std::sync::{Arc, LazyLock};

use futures_util::TryStreamExt;
use object_store::path::Path;
use object_store::{GetOptions, ObjectMeta, ObjectStore, ObjectStoreExt};
use percent_encoding::percent_decode_str;
use tokio::runtime::Runtime;
use url::Url;

use super::{ByteSource, Listing, Located, Location, credentials, delta, is_glob, literal_prefix};
use crate::error::{Error, ErrorKind, Result};

/// A larger read is made as several requests at once.
const REQUEST_BYTES: usize = 2 << 20;

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().expect("threads can be started"));

pub fn is_url(input: &str) -> bool {
    input.split_once("://").is_some_and(|(scheme, _)| {
        scheme.len() > 1 && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

/// An error's text without the query strings of its URLs, where tokens live, or the server's echo of them.
pub fn redacted(error: impl std::fmt::Display) -> String {
    let text = error.to_string();
    let code = text.split_once("<Code>").and_then(|(_, rest)| rest.split_once('<')).map(|(code, _)| code);
    let words = text.split('<').next().unwrap_or_default().split_whitespace();
    words.map(|word| word.split('?').next().unwrap_or_default()).chain(code).collect::<Vec<_>>().join(" ")
}

/// A `?` starts a token only if pairs follow it; otherwise it is a wildcard.
fn without_token(url: &str) -> &str {
    let starts_pairs =
        |query: &str| query.split_once('=').is_some_and(|(name, _)| !name.contains(['/', '?']));
    url.match_indices('?').find(|&(at, _)| starts_pairs(&url[at + 1..])).map_or(url, |(at, _)| &url[..at])
}

/// A URL as it may be shown, with neither a token nor a password. It need not be a valid one.
pub fn without_secrets(url: &str) -> String {
    let url = without_token(url);
    let (scheme, rest) = url.split_once("://").unwrap_or_default();
    let authority = rest.split('/').next().unwrap_or_default();
    match authority.rsplit_once('@') {
        Some((login, _)) if login.contains(':') => format!("{scheme}://{}", &rest[login.len() + 1..]),
        _ => url.into(),
    }
}

pub fn list(input: &str, managed_identity: bool) -> Result<Listing> {
    let (pattern, token) = input.split_at(without_token(input).len());
    let address = pattern.replace('?', "%3F") + token;
    let listed = Url::parse(&address)
        .map_err(|error| Error::new(ErrorKind::InvalidOptions, error))
        .and_then(|url| list_url(&url, managed_identity));
    listed.map_err(|error| error.reworded(|message| redacted(message)).at(without_secrets(input)))
}

fn list_url(url: &Url, managed_identity: bool) -> Result<Listing> {
    let connection = match url.scheme() {
        "s3" | "s3a" => credentials::s3(url, managed_identity)?,
        "az" | "azure" | "abfs" | "abfss" | "http" | "https" => credentials::azure(url, managed_identity)?,
        _ => {
            return Err(Error::new(ErrorKind::UnsupportedInput, "this kind of URL is not supported")
                .help("use az://, abfss://, s3://, or a SAS URL"));
        }
    };
    let decoded = percent_decode_str(url.path()).decode_utf8_lossy();
    let segments: Vec<&str> = decoded.split('/').filter(|segment| !segment.is_empty()).collect();
    let (root, wanted) = segments.split_at(connection.root_segments.min(segments.len()));
    let root = [&[&*without_secrets(&url[..url::Position::BeforePath])], root, &[""]].concat().join("/");
    let wanted = wanted.join("/");

    let mut objects = RUNTIME.block_on(matching(&*connection.store, &wanted)).map_err(|error| {
        Error::new(ErrorKind::Io, error)
            .help("check the address, and that the credentials may read and list it")
    })?;
    if objects.is_empty() {
        return Err(Error::new(ErrorKind::Io, "no object matches").help("check the container and the path"));
    }
    let typed = if is_glob(&wanted) { literal_prefix(&wanted) } else { &wanted };
    let names = objects.iter().map(|object| object.location.as_ref());
    let lacks_log = names.clone().filter(|name| name.ends_with(".parquet")).count() > 1
        && names.clone().all(|name| delta::table_of(name).is_none());
    if lacks_log && let Some(table) = RUNTIME.block_on(delta_table_around(&*connection.store, typed)) {
        return Err(delta::part_of_table(format!("{root}{table}")));
    }
    objects.sort_by(|a, b| a.location.cmp(&b.location));
    let locate = |meta: ObjectMeta| {
        let (name, bytes) = (format!("{root}{}", meta.location), meta.size);
        let object = Object { store: connection.store.clone(), meta };
        Located::new(name, Location::Open(ByteSource::Remote(object.into())), Some(bytes))
    };
    Ok(Listing { files: objects.into_iter().map(locate).collect(), typed_length: root.len() + typed.len() })
}

/// The nearest of this folder and those above it that has a Delta log. Credentials may not reach so high, and a folder
/// that cannot be listed is taken to have none.
async fn delta_table_around<'a>(store: &dyn ObjectStore, folder: &'a str) -> Option<&'a str> {
    let ends = folder.match_indices('/').map(|(at, _)| at);
    for table in [0].into_iter().chain(ends).chain([folder.len()]).rev().map(|end| &folder[..end]) {
        let log = Path::parse(table).ok()?.join(delta::LOG.trim_end_matches('/'));
        if matches!(store.list(Some(&log)).try_next().await, Ok(Some(_))) {
            return Some(table);
        }
    }
    None
}

async fn matching(
    store: &dyn ObjectStore,
    wanted: &str,
) -> std::result::Result<Vec<ObjectMeta>, Box<dyn std::error::Error>> {
    if is_glob(wanted) {
        let patterns = [glob::Pattern::new(wanted)?, glob::Pattern::new(&format!("{wanted}/**/*"))?];
        let options = glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
        let mut objects: Vec<_> =
            store.list(Some(&Path::parse(literal_prefix(wanted))?)).try_collect().await?;
        objects.retain(|object| {
            patterns.iter().any(|pattern| pattern.matches_with(object.location.as_ref(), options))
        });
        return Ok(objects);
    }
    let path = Path::parse(wanted)?;
    // A token for one blob may not list. In a data lake, a folder answers as an empty object.
    if !wanted.is_empty() {
        match store.head(&path).await {
            Ok(object) if object.size > 0 => return Ok(vec![object]),
            Ok(_) | Err(object_store::Error::NotFound { .. }) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(store.list(Some(&path)).try_collect().await?)
}

pub struct Object {
    store: Arc<dyn ObjectStore>,
    meta: ObjectMeta,
}

impl Object {
    pub fn length(&self) -> u64 {
        self.meta.size
    }

    pub fn store_and_path(&self) -> (Arc<dyn ObjectStore>, &str) {
        (self.store.clone(), self.meta.location.as_ref())
    }

    pub fn read_at(&self, space: &mut [u8], offset: u64) -> io::Result<usize> {
        let length = self.meta.size.saturating_sub(offset).min(space.len() as u64) as usize;
        let offsets = (offset..).step_by(REQUEST_BYTES);
        let requests =
            space[..length].chunks_mut(REQUEST_BYTES).zip(offsets).map(|(part, at)| self.fetch(part, at));
        RUNTIME.block_on(futures_util::future::try_join_all(requests))?;
        Ok(length)
    }

    async fn fetch(&self, space: &mut [u8], offset: u64) -> io::Result<()> {
        let changed = || {
            io::Error::other(
                "the object changed while it was being read; run again when nothing writes to it",
            )
        };
        let failed = |error| match error {
            object_store::Error::Precondition { .. } | object_store::Error::NotFound { .. } => changed(),
            error => io::Error::other(redacted(error)),
        };
        let range = offset..offset + space.len() as u64;
        let options =
            GetOptions { if_match: self.meta.e_tag.clone(), range: Some(range.into()), ..Default::default() };
        let response = self.store.get_opts(&self.meta.location, options).await.map_err(failed)?;
        let size = response.meta.size;
        let bytes = response.bytes().await.map_err(failed)?;
        if size != self.meta.size || bytes.len() != space.len() {
            return Err(changed());
        }
        space.copy_from_slice(&bytes);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_wildcard_is_not_the_start_of_a_token() {
        assert_eq!(super::without_token("s3://b/year=202?/month=1/*?sig=x"), "s3://b/year=202?/month=1/*");
    }

    #[test]
    fn tokens_are_cut_from_errors() {
        let error =
            "GET https://a.test/c/f?sv=1&sig=SECRET failed: <Error><Code>Denied</Code>sig SECRET</Error>";
        assert_eq!(super::redacted(error), "GET https://a.test/c/f failed: Denied");
    }
}
