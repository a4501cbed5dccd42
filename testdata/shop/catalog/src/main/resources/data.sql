insert into product values
  ('kettle', 'Copper kettle', 'kitchen', 4900, true),
  ('teapot', 'Clay teapot', 'kitchen', 2450, true),
  ('sencha', 'Sencha tea', 'pantry', 805, true),
  ('samovar', 'Brass samovar', 'kitchen', 19900, true),
  ('cosy', 'Wool cosy', 'kitchen', 1200, false);
