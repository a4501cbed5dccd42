insert into category (name) values ('first');
insert into person (name) values ('first');
insert into secret (name) values ('first');
insert into todo (name) values ('first');
insert into book_shelf (name) values ('first');
insert into book (name, category_id, secret_id, buyer_id) values ('first', 1, 1, 1);
insert into book_authors (book_id, authors_id) values (1, 1);
