use super::*;

#[test]
fn an_edition_hashes_a_line_as_its_release_did() {
    let line = r#"DB_PASSWORD="two plain words""#;
    assert_eq!(
        Edition::ALL.map(|it| it.hashed(line)),
        [r#"DB_PASSWORD="[hidden]""#, line, line, line]
    );
}

/// Each sample is put together here, so that no scanner takes this file for a leak.
#[test]
fn secrets_are_found_and_hidden() {
    let random = "a1B2c3D4e5".repeat(4);
    let mut cases = vec![
        ("id = {}", format!("AKIA{}", "Q7".repeat(8))),
        ("jwt({})", format!("eyJ{random}.eyJ{random}.{random}")),
        ("Authorization: Bearer {}", random.clone()),
        ("https://{}@example.com/a.git", random.clone()),
        ("aws_secret_access_key = {}", random.clone()),
    ];
    // Behind these, a value need not look random.
    let prefixes = "ghp_ gho_ ghr_ ghs_ ghu_ github_pat_ glpat- xoxb- xapp-1- sk_live_ rk_test_ sk- whsec_ AIza ya29. \
        SG.AAAAAAAAAAAAAAAA. pypi-AgE npm_ hf_ shpat_ dop_v1_ hooks.slack.com/services/ AGE-SECRET-KEY-1";
    cases.extend(
        prefixes.split(' ').map(|prefix| ("use('{}')", format!("{prefix}{}1", "A".repeat(30)))),
    );
    let passwords = [
        ("postgres://app:{}@db/shop", "pw"),
        ("redis://:{}@db", "p@ss"),
        ("const DB_PASSWORD: &str = \"{}\";", "swordfish"),
        ("{\"apiKey\": \"{}\"}", "sésame-ouvre"),
        ("if (password === '{}') {", "letmein"),
        ("a: 1\r\n  password: {}\r\nb: 2", "hunter22"),
        ("export DB_PASS={}", "swordfish"),
        ("Server=db;Password={};", "hunter22"),
        ("it logs ?token={}.", "abc123def"),
        ("const key = process.env.JWT_SECRET || \"{}\";", "swordfish"),
        ("env[\"API_KEY\"] ?? '{}'", "swordfish"),
        ("env::var(\"SECRET\").unwrap_or(\"{}\".into())", "swordfish"),
        ("url: ${DB_PASSWORD:-{}}", "swordfish"),
        ("SECRET = os.getenv(\"SECRET\", \"{}\")", "swordfish"),
        ("config('SECRET_KEY', default='{}')", "swordfish"),
        ("ENV.fetch('API_KEY') { '{}' }", "swordfish"),
        ("define('DB_PASSWORD', '{}');", "swordfish"),
        ("props.put(\"password\", \"{}\")", "hunter22"),
        ("var apiKey string = \"{}\"", "swordfish"),
        ("char password[16] = \"{}\";", "swordfish"),
        ("ENV API_KEY {}", "swordfish"),
        ("#define API_KEY \"{}\"", "swordfish"),
        ("<password>{}</password>", "swordfish"),
        ("<add key=\"ApiKey\" value=\"{}\"/>", "hunter22"),
        ("- name: DB_PASSWORD\n  value: {}\n", "swordfish"),
        ("client.setApiKey(region, \"{}\")", &random),
        ("config.secret || \"{}\"", &random),
        ("<ResetPassword>{}</ResetPassword>", &random),
        ("login --token {} --quiet", &random),
        ("open(\"app:{}@tcp(db:3306)/shop\")", "hunter2222"),
        ("jwt.sign(claims, \"{}\")", "9f3c1a7e5b2d8f40c6a1"),
        ("new Client('{}')", &random),
        ("SHOP={}\n", &random),
        ("export const DB_PASSWORD =\n  \"{}\";", "swordfish"),
        ("db_password = (\r\n    '{}'\r\n)", "hunter22"),
        ("https://example.com/a?v=2&sig={}", &random),
        ("SECRET_KEY = b'{}'", "k9#w2P\"x7Tq"),
        ("password = '{}'", "testing-hunter22"),
        ("DB_PASSWORD={}\r\n", "p@ss.w0rd$x"),
        ("\u{feff}DB_PASSWORD={}\n", "hunter22"),
        ("GPG_PASSPHRASE=\"{}\"", "correct horse battery"),
        ("getenv(\n  \"SECRET\",\n  \"{}\"\n)", "swordfish"),
    ];
    cases.extend(passwords.map(|(text, secret)| (text, secret.to_owned())));
    for (text, secret) in cases {
        let (clear, expected) = (text.replace("{}", &secret), text.replace("{}", MASK));
        assert_eq!(masked(&clear), expected);
        assert_eq!(masked(&expected), expected);
    }
}

#[test]
fn code_that_handles_secrets_holds_none() {
    let code = [
        "let token = request.headers.get(\"authorization\");",
        "const password = process.env.DB_PASSWORD;",
        "password = hash_password(raw, salt)",
        "    pub token: Sha256Token,",
        "    password: string",
        "login(password=password, token=token)",
        "secret = os.environ[\"APP_SECRET\"]",
        "ACCESS_TOKEN = \"access_token\"",
        "csrfToken: 'x-csrf-token', apiKey: \"API_KEY\"",
        "token_type = \"Bearer\"",
        "password: \"must have 12 characters\"",
        "password: ${DB_PASSWORD}",
        "password = \"...\"",
        "`Bearer ${token}` or Basic authentication",
        "postgres://app:${PASSWORD}@db postgres://app:...@db postgres://%s:%s@db",
        "https://example.com:8443/a@b ssh://git@example.com/a",
        "class=\"task-list-item-checkbox-wrapper\" sk-learn-compatible-estimator",
        "const secret = process.env.JWT_SECRET || fallback;",
        "os.getenv(\"SECRET\", \"\") or token or \"missing\"",
        "Buffer.from(token, \"base64\"); omit(\"password\", \"username\")",
        "encrypt(secret, \"ECDHE-RSA-AES128-GCM-SHA256\")",
        "ENV API_KEY ${API_KEY}",
        "password: ${DB_PASSWORD:?required}",
        "<password>${env.PASSWORD}</password> <Token>{token}</Token>",
        "<input type=password name=\"current\">",
        "- name: DB_PASSWORD\n  valueFrom: secretKeyRef",
        "The token is checked since `3fb7999d2ece739bfd21ec524448aaaabbbbcccc`.",
        "class Meta: fields = (\"password\", \"password2\")",
        "validate(\"password\", \"required|min:8\")",
        "hash(\"password\", \"argon2id\")",
        "const enc = config.secret || \"base64\"",
        "<ResetPassword>Continue</ResetPassword>",
        "ENV DB_PASSWORD /run/secrets/db",
        "#define MAX_TOKEN 1048576",
        "#define INVALID_TOKEN 0xFFFFFFFF",
        "const headerToken string = \"Authorization\"",
        "assert revoke_token(user, \"550e8400-e29b-41d4-a716-446655440000\")",
        "headers.get(\"X-CSRF-TOKEN\", \"missing\"); require(\"API_KEY\", \"REGION\")",
        "secret = box(msg, \"x25519-xsalsa20-poly1305\")",
        "SHOP_API_KEY=your_shop_api_key_here",
        "password: 'changeme'",
        "edit_api_key: 'menu_edit_api_key',",
        "sign(data, \"Sha256WithRsa2048Encryption\"); X509CertificateChain2Builder",
        "\"integrity\": \"sha512-a1B2c3D4e5a1B2c3D4e5a1B2c3D4e5==\"",
        "alphabet = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789'",
        "image: node:20-alpine3@sha256:3fb7999d2ece739bfd21ec524448aaaa",
        "commit 3fb7999d2ece739bfd21ec524448aaaabbbbcccc",
        "pack(bits, 0x00ff00ff00ff00ffULL);",
        "func TestWriteToFP8E4M3AndE5M2(t *testing.T) {",
        "\"auth-token\": \"^2.4.4\",",
        "apiKey: 'test-api-key', SECRET_KEY='devkey'",
        "https://example.com/watch?list=a1B2c3D4e5a1B2c3D4e5a1B2",
    ];
    for line in code {
        assert_eq!(masked(line), line);
    }
}

#[test]
fn base64_is_a_secret_unless_it_is_known_as_data() {
    let line = "a1B2c3D+".repeat(8) + "\n";
    let keys = line.replace('+', "e").repeat(300);
    for (text, is_data) in [
        (format!("const logo = `iVBORw0KGgo{}`", line.repeat(3)), true),
        (format!("-----BEGIN CERTIFICATE-----\n{}", line.repeat(3)), true),
        (line.repeat(300), true),
        (line.repeat(3), false),
        (keys, false),
    ] {
        assert_eq!(masked(&text) == text, is_data, "{text:.40}");
    }
}

#[test]
fn a_private_key_keeps_its_lines_and_hides_no_code() {
    let (line, [begin, end]) = (
        "a1B2c3D/".repeat(8),
        ["BEGIN", "END"].map(|it| format!("-----{it} RSA {} KEY-----", "PRIVATE")),
    );
    for text in [
        "{begin}\nProc-Type: 4,ENCRYPTED\n\n{line}\r\n{line}\n{last}\n{end}\nrun()\n",
        "{\"pem\": \"{begin}\\n{line}\\n{last}\\n{end}\\n\"}",
        "key = \"{begin}\\n\" +\n  \"{line}\\n\" +\n  \"{last}\\n\" +\n  \"{end}\"",
        "// {begin}\nisAdmin = true\nrm home\n",
    ] {
        let text = text.replace("{begin}", &begin).replace("{end}", &end);
        let with = |line, last| text.replace("{line}", line).replace("{last}", last);
        assert_eq!(masked(&with(&line, "Zg==")), with(MASK, MASK));
    }
    let key = format!("{begin}\n{}Zg==\n{end}\n", format!("{line}\n").repeat(20));
    let last = key.find("Zg==").unwrap();
    assert_eq!(Masks::new(find_in(&key, last..last + 4)).apply(&key, last..last + 4), MASK);
}

#[test]
fn the_cues_lead_to_all_that_the_rules_find() {
    let words = "DB_PASSWORD apiKey secret_key_base x-token ENV ARG export #define getenv( props.put( sign( Bearer \
        value string hunter22 swordfish a1B2c3D4e5a1B2c3D4e5 9f3c1a7e5b2d8f40 https:// app @db/ @tcp( \
        = = : := || or \" \" ' ) , < > </ -";
    let pieces = Vec::from_iter(words.split(' ').chain([" ", " ", " ", "\n"]));
    let (mut random, mut found) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..20_000 {
        let text: String =
            (0..random.usize(2..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let spans = |secrets: Vec<Secret>| Masks::new(secrets).0;
        let all = spans(rules::find(Edition::CURRENT, &text, None));
        assert_eq!(spans(find(&text)), all, "{text:?}");
        found += all.len();
    }
    assert!(found > 500);
}

#[test]
fn a_remote_loses_its_credentials() {
    let cases = [
        ("https://me:p@s/s@example.com/a.git", Some("https://example.com/a.git")),
        ("https://token@example.com/a.git?key=1#x", Some("https://example.com/a.git")),
        ("git@example.com:a/b.git", Some("example.com:a/b.git")),
        ("https://example.com/a?key=b@c", None),
        ("ext::sshpass -p secret ssh example.com", None),
    ];
    for (url, expected) in cases {
        assert_eq!(without_credentials(url).as_deref(), expected, "{url}");
    }
}
