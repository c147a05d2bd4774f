//! Fetches a file and passes it on as a request's body, never holding more than a piece of it.

use std::fmt::Write;
use std::io;
use std::pin::Pin;
use std::time::Duration;

use async_compression::futures::bufread::{BzDecoder, GzipDecoder, XzDecoder};
use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use futures::stream::{self, BoxStream};
use futures::{AsyncRead, AsyncReadExt, StreamExt, TryStreamExt};
use http_body_util::StreamBody;
use hyper::body::Frame;
use ring::digest;

use crate::cloud::proxy::Proxies;
use crate::cloud::{Upload, root_cause, tls};
use crate::error::{Error, Result};

/// How long a server may send nothing.
const STALL: Duration = Duration::from_secs(60);
const PIECE: usize = 256 * 1024;

type Pieces = BoxStream<'static, io::Result<Bytes>>;

/// A file to fetch.
#[derive(Debug, Clone)]
pub struct Download {
    /// An `http`, `https` or base64 `data` URL.
    pub url: String,
    /// The hash, in hexadecimal, that the file must have before it is decompressed.
    pub hash: Option<(Algorithm, String)>,
    /// How it is compressed.
    pub compression: Option<Compression>,
}

/// A hash function.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is the function of its name")]
pub enum Algorithm {
    Md5,
    Sha1,
    Sha256,
    Sha512,
}

/// A file format.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is the format of its name")]
pub enum Compression {
    Bzip2,
    Gzip,
    Xz,
}

enum Hasher {
    Md5(md5::Context),
    Sha(digest::Context),
}

impl Download {
    /// Starts to fetch the file. If its hash proves wrong, the upload breaks off before its end.
    pub async fn open(self) -> Result<Upload> {
        let (upload, failure) = Upload::reporting();
        let pieces = self
            .content()
            .await?
            .inspect_err(move |error| failure(error.to_string()));
        upload.fill(reqwest::Body::wrap(Shared(
            StreamBody::new(pieces.map_ok(Frame::data)).into(),
        )));
        Ok(upload)
    }

    async fn content(self) -> Result<Pieces> {
        let mut pieces = fetch(&self.url).await?;
        if let Some((algorithm, expected)) = self.hash {
            pieces = verified(pieces, Hasher::new(algorithm), expected);
        }
        let Some(compression) = self.compression else {
            return Ok(pieces);
        };
        // With several members allowed a decoder reads to the end, where the hash is checked.
        macro_rules! decoding {
            ($decoder:ident) => {{
                let mut decoder = $decoder::new(pieces.into_async_read());
                decoder.multiple_members(true);
                read_pieces(Box::pin(decoder))
            }};
        }
        Ok(match compression {
            Compression::Bzip2 => decoding!(BzDecoder),
            Compression::Gzip => decoding!(GzipDecoder),
            Compression::Xz => decoding!(XzDecoder),
        })
    }
}

/// reqwest wants a body that is `Sync`, though it only ever polls it from one place.
struct Shared<B>(parking_lot::Mutex<B>);

impl<B: hyper::body::Body + Unpin> hyper::body::Body for Shared<B> {
    type Data = B::Data;
    type Error = B::Error;

    fn poll_frame(
        self: Pin<&mut Self>,
        cx: &mut std::task::Context<'_>,
    ) -> std::task::Poll<Option<Result<Frame<B::Data>, B::Error>>> {
        Pin::new(self.get_mut().0.get_mut()).poll_frame(cx)
    }
}

/// The errors leave the URL out, since it may hold a signature.
async fn fetch(url: &str) -> Result<Pieces> {
    if let Some(inline) = url.strip_prefix("data:") {
        let encoded = inline.split_once(";base64,").map(|(_, encoded)| encoded);
        let data = encoded.and_then(|encoded| BASE64_STANDARD.decode(encoded).ok());
        let data = data.ok_or_else(|| Error::terminal("a data URL has to be valid base64"))?;
        return Ok(stream::iter([Ok(data.into())]).boxed());
    }
    let failed =
        |error: reqwest::Error| format!("downloading: {}", root_cause(&error.without_url()));
    let proxies = Proxies::from_env();
    if let Ok(url) = url.parse() {
        proxies.to(&url).map_err(Error::transient)?;
    }
    let tls = tls::trusting_system().map_err(|error| Error::transient(error.to_string()))?;
    let reply = async {
        let client = reqwest::Client::builder()
            .connect_timeout(STALL)
            .read_timeout(STALL)
            .proxy(proxies.rule())
            .tls_backend_preconfigured(tls)
            .build()?;
        client.get(url).send().await?.error_for_status()
    };
    let reply = reply
        .await
        .map_err(|error| Error::transient(failed(error)))?;
    let pieces = stream::try_unfold(reply, move |mut reply| async move {
        let piece = reply
            .chunk()
            .await
            .map_err(|error| io::Error::other(failed(error)))?;
        Ok(piece.map(|piece| (piece, reply)))
    });
    Ok(pieces.boxed())
}

fn verified(pieces: Pieces, hasher: Hasher, expected: String) -> Pieces {
    let state = (pieces, hasher, expected);
    let checked = stream::try_unfold(state, |(mut pieces, mut hasher, expected)| async move {
        if let Some(piece) = pieces.try_next().await? {
            hasher.update(&piece);
            return Ok(Some((piece, (pieces, hasher, expected))));
        }
        match hasher.finish() {
            found if found.eq_ignore_ascii_case(&expected) => Ok(None),
            found => Err(io::Error::other(format!(
                "hash mismatch: got {found}, expected {expected}"
            ))),
        }
    });
    checked.boxed()
}

fn read_pieces(reader: Pin<Box<dyn AsyncRead + Send>>) -> Pieces {
    let pieces = stream::try_unfold(reader, |mut reader| async move {
        let mut piece = vec![0; PIECE];
        let length = reader.read(&mut piece).await?;
        piece.truncate(length);
        Ok((length > 0).then(|| (piece.into(), reader)))
    });
    pieces.boxed()
}

impl Hasher {
    fn new(algorithm: Algorithm) -> Self {
        Self::Sha(digest::Context::new(match algorithm {
            Algorithm::Md5 => return Self::Md5(md5::Context::new()),
            Algorithm::Sha1 => &digest::SHA1_FOR_LEGACY_USE_ONLY,
            Algorithm::Sha256 => &digest::SHA256,
            Algorithm::Sha512 => &digest::SHA512,
        }))
    }

    fn update(&mut self, data: &[u8]) {
        match self {
            Self::Md5(context) => context.consume(data),
            Self::Sha(context) => context.update(data),
        }
    }

    fn finish(self) -> String {
        let bytes = match self {
            Self::Md5(context) => context.finalize().to_vec(),
            Self::Sha(context) => context.finish().as_ref().to_vec(),
        };
        bytes.iter().fold(String::new(), |mut text, byte| {
            let _ = write!(text, "{byte:02x}");
            text
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn read(
        encoded: &str,
        hash: Option<(Algorithm, &str)>,
        compression: Option<Compression>,
    ) -> io::Result<Vec<u8>> {
        let url = format!("data:application/octet-stream;base64,{encoded}");
        let hash = hash.map(|(algorithm, value)| (algorithm, value.to_owned()));
        let pieces = Download {
            url,
            hash,
            compression,
        }
        .content()
        .await
        .unwrap();
        pieces.map_ok(Vec::from).try_concat().await
    }

    #[tokio::test]
    async fn each_hash_is_checked() {
        for (algorithm, start) in [
            (Algorithm::Md5, "900150983cd24fb0"),
            (Algorithm::Sha1, "a9993e364706816a"),
            (Algorithm::Sha256, "ba7816bf8f01cfea"),
            (Algorithm::Sha512, "ddaf35a193617aba"),
        ] {
            let error = read("YWJj", Some((algorithm, "00")), None)
                .await
                .unwrap_err();
            assert!(
                error.to_string().contains(&format!("got {start}")),
                "{error}"
            );
        }
        let right = Some((Algorithm::Md5, "900150983CD24FB0D6963F7D28E17F72"));
        assert_eq!(read("YWJj", right, None).await.unwrap(), b"abc");
    }

    #[tokio::test]
    async fn each_format_is_decompressed_and_still_checked() {
        for (format, encoded) in [
            (Compression::Gzip, "H4sIAAAAAAAAA0tMSgYAwkEkNQMAAAA="),
            (
                Compression::Bzip2,
                "QlpoOTFBWSZTWWSMu3MAAAABADgAIAAhmBmEYXckU4UJBkjLtzA=",
            ),
            (
                Compression::Xz,
                "/Td6WFoAAATm1rRGAgAhARYAAAB0L+WjAQACYWJjAAAndicaSgnYLAABGwMLL7kQH7bzfQEAAAAABFla",
            ),
        ] {
            assert_eq!(read(encoded, None, Some(format)).await.unwrap(), b"abc");
            let wrong = read(encoded, Some((Algorithm::Md5, "00")), Some(format)).await;
            assert!(wrong.unwrap_err().to_string().contains("hash mismatch"));
        }
    }
}
