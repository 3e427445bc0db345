<?php
// Five posts with 250 approved comments, one that waits for approval, and one that is spam.
error_reporting(E_ERROR);
define('WP_INSTALLING', true);
require 'wp-load.php';
function wp_install_defaults($user) {}
require 'wp-admin/includes/upgrade.php';
wp_install('Blog', 'editora', 'editora@example.org', true, '', 'senha');
update_option('timezone_string', 'America/Sao_Paulo');

for ($n = 0; $n < 5; $n++) {
    $posts[] = wp_insert_post(['post_title' => "Notícia $n", 'post_status' => 'publish']);
}
for ($n = 0; $n < 252; $n++) {
    $when = gmdate('Y-m-d H:i:s', strtotime('2024-05-01 12:00 UTC') + 60 * $n);
    $ids[] = wp_insert_comment([
        'comment_post_ID' => $posts[$n % 5],
        'comment_parent' => $ids[$n - 5] ?? 0,
        'comment_author' => "Pessoa $n",
        'comment_content' => "Opinião $n &amp; <em>ação</em>\nsegunda linha",
        'comment_date' => get_date_from_gmt($when),
        'comment_date_gmt' => $when,
        'comment_approved' => [250 => 0, 251 => 'spam'][$n] ?? 1,
    ]);
}
