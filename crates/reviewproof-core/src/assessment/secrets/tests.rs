use super::*;

/// Each sample is put together here, so that no scanner takes this file for a leak.
#[test]
fn secrets_are_found_and_hidden() {
    let random = "a1B2c3D4e5".repeat(4);
    let mut cases = vec![
        ("id = {}", format!("AKIA{}", "Q7".repeat(8))),
        ("jwt({})", format!("eyJ{random}.eyJ{random}.{random}")),
        ("{}", format!("-----BEGIN RSA {} KEY-----\n{random}\n", "PRIVATE")),
        ("Authorization: Bearer {}", random.clone()),
        ("https://{}@example.com/a.git", random.clone()),
        ("aws_secret_access_key = {}", random.clone()),
    ];
    let prefixes = ["ghp_", "github_pat_", "glpat-", "xoxb-", "sk_live_", "sk-", "AIza", "npm_"];
    cases.extend(prefixes.map(|prefix| ("use('{}')", format!("{prefix}{random}"))));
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
    ];
    cases.extend(passwords.map(|(text, secret)| (text, secret.to_owned())));
    for (text, secret) in cases {
        assert_eq!(hidden(&text.replace("{}", &secret)), text.replace("{}", HIDDEN));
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
    ];
    for line in code {
        assert_eq!(hidden(line), line);
    }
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
