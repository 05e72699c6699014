microhttpd = dependency('libmicrohttpd', version: '>=0.9.71', required: get_option('viewer'), include_type: 'system')

page_files = files(
  'page/index.html', 'page/icon.svg', 'page/page.css',
  'page/achievement.js', 'page/api.js', 'page/difference.js', 'page/dom.js', 'page/format.js', 'page/lanes.js',
  'page/library.js', 'page/main.js', 'page/markers.js', 'page/screens.js', 'page/session.js', 'page/side.js',
  'page/timeline.js', 'page/transport.js', 'page/values.js',
)
page = custom_target('page', input: page_files, output: 'page.c', capture: true,
                     command: [executable('embed', 'embed.c', native: true), '@INPUT@'])

viewer_sources = [page, files('achievements.c', 'comparison.c', 'library.c', 'main.c', 'markers.c', 'picture_cache.c',
                              'pictures.c', 'replayer.c', 'request.c', 'scan.c', 'server.c', 'sets.c', 'stamp.c',
                              'summaries.c', 'tracks.c')]
