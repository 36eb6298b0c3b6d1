//! The three requests that publishing makes.

use std::io::{self, Read};
use std::net::IpAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use groundwork_core::Job;
use groundwork_core::bundle::Archive;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use ureq::http::{HeaderValue, Response, Uri};
use ureq::tls::{self, PemItem, RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy, SendBody};

use super::{Failure, Token};
use crate::progress;

const TOKEN_HEADER: &str = "x-vrata-admin-token";
/// The server closes the connection on a larger request, and says nothing.
const MAX_REQUEST_BYTES: usize = 50 << 20;
/// More than the form's other fields and separators take.
const FORM_BYTES: usize = 1024;
const MAX_ANSWER_BYTES: u64 = 8 << 20;
const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub struct Server {
    /// With no slash at its end.
    address: String,
    token: HeaderValue,
    agent: Agent,
    patience: Duration,
}

/// Reports how much of a request has been taken.
struct Counted<'a> {
    rest: &'a [u8],
    total: usize,
    job: Job<'a>,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.job.reached(self.total - self.rest.len(), self.total).map_err(io::Error::other)?;
        self.rest.read(buffer)
    }
}

pub fn check_size(archive: &Archive) -> Result<(), Failure> {
    let size = archive.zip.len() + archive.scene_id.len() + FORM_BYTES;
    if size <= MAX_REQUEST_BYTES {
        return Ok(());
    }
    let message = format!(
        "the upload would be {size} bytes, but the server takes at most {MAX_REQUEST_BYTES} (50 MiB)"
    );
    Err(Failure::new("scene_bundle_too_large", message))
}

impl Server {
    pub fn new(
        url: &str,
        token: &Token,
        patience: Duration,
        authorities: Option<&Path>,
    ) -> Result<Self> {
        let is_encrypted = check_address(url)?;
        let roots = authorities.map(read_authorities).transpose()?.unwrap_or(RootCerts::WebPki);
        let tls = TlsConfig::builder().root_certs(roots);
        let tls = match is_encrypted {
            true => tls
                .unversioned_rustls_crypto_provider(Arc::new(rustls_graviola::default_provider())),
            false => tls,
        };
        let config = Agent::config_builder()
            .tls_config(tls.build())
            // A proxy would read a plain request, token and all.
            .proxy(Proxy::try_from_env().filter(|_| is_encrypted))
            .max_redirects(0)
            .max_idle_connections(0)
            .http_status_as_error(false)
            .user_agent(concat!("groundwork/", env!("CARGO_PKG_VERSION")))
            .timeout_resolve(Some(patience))
            .timeout_connect(Some(patience))
            .timeout_per_write(Some(patience))
            .timeout_recv_response(Some(patience))
            .timeout_recv_body(Some(patience));
        let address = url.trim_end_matches('/').into();
        Ok(Self { address, token: token.header()?, agent: config.build().new_agent(), patience })
    }

    /// The record of each version of a bundle. The token is not needed, and so is not sent.
    pub fn versions(&self, bundle: &str) -> Result<Vec<Value>, Failure> {
        let request =
            self.agent.get(format!("{}/api/scene-bundles/{bundle}/versions", self.address));
        match self.answer(request.call())? {
            (200, body) if body["items"].is_array() => {
                Ok(body["items"].as_array().cloned().unwrap_or_default())
            }
            (404, _) => Ok(Vec::new()),
            (status, body) => Err(Failure::of_answer(status, &body)),
        }
    }

    pub fn upload(&self, archive: &Archive, version: &str) -> Result<Value, Failure> {
        // No zip holds its own checksum.
        let boundary = &archive.checksum;
        let field =
            |name: &str| format!("--{boundary}\r\nContent-Disposition: form-data; name=\"{name}\"");
        let head = format!(
            "{}\r\n\r\n{}\r\n{}\r\n\r\n{version}\r\n{}; filename=\"bundle.zip\"\r\nContent-Type: application/zip\r\n\r\n",
            field("bundleId"),
            archive.scene_id,
            field("version"),
            field("bundle"),
        );
        let form =
            [head.as_bytes(), &archive.zip, format!("\r\n--{boundary}--\r\n").as_bytes()].concat();
        let request = self.agent.post(format!("{}/api/scene-bundles/uploads", self.address));
        let request = request
            .header(TOKEN_HEADER, &self.token)
            .header("content-type", format!("multipart/form-data; boundary={boundary}"))
            .header("content-length", form.len());
        let sent = progress::showing("Uploading", |job| {
            request.send(SendBody::from_reader(&mut Counted {
                rest: &form,
                total: form.len(),
                job,
            }))
        });
        self.success(sent)
    }

    /// Returns the room.
    pub fn bind(&self, room: &str, bundle: &str, version: &str) -> Result<Value, Failure> {
        let room = utf8_percent_encode(room, ESCAPED_IN_PATHS);
        let request =
            self.agent.post(format!("{}/api/rooms/{room}/bind-scene-bundle", self.address));
        let request = request.header(TOKEN_HEADER, &self.token).content_type("application/json");
        self.success(request.send(json!({ "bundleId": bundle, "version": version }).to_string()))
    }

    fn success(&self, response: Result<Response<Body>, ureq::Error>) -> Result<Value, Failure> {
        match self.answer(response)? {
            (200 | 201, body) if body.is_object() => Ok(body),
            (status, body) => Err(Failure::of_answer(status, &body)),
        }
    }

    fn answer(
        &self,
        response: Result<Response<Body>, ureq::Error>,
    ) -> Result<(u16, Value), Failure> {
        let read = |mut response: Response<Body>| {
            let bytes = response.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec()?;
            Ok((response.status().as_u16(), serde_json::from_slice(&bytes).unwrap_or_default()))
        };
        response.and_then(read).map_err(|error| Failure::of_transport(&error, self.patience))
    }
}

/// Returns whether the address is encrypted. No message repeats it, since it may hold a secret.
fn check_address(url: &str) -> Result<bool> {
    let uri =
        url.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
    let uri = uri.context("--url must be an address that starts with https://")?;
    ensure!(
        !url.contains(['@', '?', '#']),
        "--url must have no user name, password, query or fragment"
    );
    let host = uri.host().unwrap_or_default();
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    let is_loopback =
        host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|it| it.is_loopback());
    let is_encrypted = uri.scheme_str() == Some("https");
    ensure!(
        is_encrypted || is_loopback,
        "--url must start with https://, because plain HTTP would show the token to the network. Only \
         loopback, such as localhost or 127.0.0.1, may use http://"
    );
    Ok(is_encrypted)
}

fn read_authorities(path: &Path) -> Result<RootCerts> {
    let pem = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let certificates = Vec::from_iter(tls::parse_pem(&pem).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    }));
    ensure!(!certificates.is_empty(), "{} holds no certificate in PEM form", path.display());
    Ok(RootCerts::new_with_certs(&certificates))
}

#[cfg(test)]
mod tests {
    use super::check_address;

    #[test]
    fn plain_http_is_allowed_only_for_loopback() {
        for url in
            ["http://localhost:4000", "http://127.0.0.1/", "http://127.8.0.1", "http://[::1]:80"]
        {
            assert!(!check_address(url).unwrap(), "{url}");
        }
        assert!(check_address("https://example.org/vrata").unwrap());
        for url in [
            "http://example.org",
            "http://localhost.example.org",
            "http://127.0.0.1.example.org",
            "http://10.0.0.1",
            "http://0.0.0.0",
        ] {
            assert!(check_address(url).unwrap_err().to_string().contains("plain HTTP"), "{url}");
        }
        for url in [
            "http://localhost@example.org",
            "https://a:secret@example.org",
            "ftp://localhost",
            "localhost",
            "",
        ] {
            assert!(!check_address(url).unwrap_err().to_string().contains("secret"), "{url}");
        }
    }
}
