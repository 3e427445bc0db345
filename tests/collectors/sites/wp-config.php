<?php
define('DB_NAME', 'test');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:' . getenv('SOCKET'));
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', getenv('SITE'));
define('WP_SITEURL', getenv('SITE'));
define('DISABLE_WP_CRON', true);
$table_prefix = 'wp_';
// The site makes no request and sends no mail.
$refuse = [10 => [['accepted_args' => 0, 'function' => fn() => new WP_Error('offline')]]];
$GLOBALS['wp_filter'] = ['pre_http_request' => $refuse, 'pre_wp_mail' => $refuse];
require_once ABSPATH . 'wp-settings.php';
