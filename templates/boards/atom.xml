<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>{{ settings.title }} results{{ " (simulated)" if settings.demo else "" }}</title>
  <id>{{ site }}/feed</id>
  <link href="{{ site }}/"/>
  <link rel="self" href="{{ site }}/atom.xml"/>
  <author><name>{{ settings.title }}</name></author>
  <updated>{{ updated.isoformat() }}</updated>
{% for entry, updated in entries.items() %}
  <entry>
    <title>{{ entry.day }}: {{ entry.title }}</title>
    <id>{{ site }}{{ entry.path }}</id>
    <link rel="alternate" href="{{ site }}{{ entry.path }}/final"/>
    <updated>{{ updated.isoformat() }}</updated>
  </entry>
{% endfor %}
</feed>
