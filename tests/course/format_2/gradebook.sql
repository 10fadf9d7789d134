BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('e43177bfe90b');
CREATE TABLE assignment (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	duedate DATETIME, 
	course_id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name), 
	FOREIGN KEY(course_id) REFERENCES course (id)
);
INSERT INTO "assignment" VALUES('5c4c49859e6663f866a4321788181c75','lab21','2026-02-05 05:59:00.000000','default_course');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('0142e3b9573d411aaae1ea8185db3d4e','double','f63be45c128a6cc7340234a5267191f6','SolutionCell');
INSERT INTO "base_cell" VALUES('24c074039c074092967c8e669f5bf343','double_checkpoint','f63be45c128a6cc7340234a5267191f6','GradeCell');
INSERT INTO "base_cell" VALUES('5e649e801d4445f5a2f41cedeb4fe574','square','f63be45c128a6cc7340234a5267191f6','SolutionCell');
INSERT INTO "base_cell" VALUES('0fc9a74f9a1e4c919fa590a0e6eb3aad','square_checkpoint','f63be45c128a6cc7340234a5267191f6','GradeCell');
INSERT INTO "base_cell" VALUES('63a8dd3a6a75474aa7afd2ceda14b0ac','why','f63be45c128a6cc7340234a5267191f6','GradeCell');
INSERT INTO "base_cell" VALUES('35512f496dc744d5b954124b118bae4e','why','f63be45c128a6cc7340234a5267191f6','SolutionCell');
CREATE TABLE comment (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_comment TEXT, 
	manual_comment TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "comment" VALUES('868e401e6ada161c2a2165bc423b56ab','6c1aec9a557351192c4f260fcf0f1e41','0142e3b9573d411aaae1ea8185db3d4e',NULL,NULL);
INSERT INTO "comment" VALUES('a8d628694319777e35e0de9780a51d56','6c1aec9a557351192c4f260fcf0f1e41','5e649e801d4445f5a2f41cedeb4fe574',NULL,NULL);
INSERT INTO "comment" VALUES('d7e7ec231029032d72fcced0b9edfdef','6c1aec9a557351192c4f260fcf0f1e41','35512f496dc744d5b954124b118bae4e',NULL,'Say why.');
INSERT INTO "comment" VALUES('a16b89e3ec33bf5c48f05ef07e1e4187','aeb0186617d5eb2b955ca4edd2be229e','0142e3b9573d411aaae1ea8185db3d4e',NULL,NULL);
INSERT INTO "comment" VALUES('dd76a8ec042666f5dea9086fba14149b','aeb0186617d5eb2b955ca4edd2be229e','5e649e801d4445f5a2f41cedeb4fe574',NULL,NULL);
INSERT INTO "comment" VALUES('746585b9cf4fcb3711be1c6b8b9db476','aeb0186617d5eb2b955ca4edd2be229e','35512f496dc744d5b954124b118bae4e',NULL,NULL);
INSERT INTO "comment" VALUES('9dfcc383a875e44fd8aea9f358d51bb5','9a4dc27b7f722a835c1db1b3d23b224a','0142e3b9573d411aaae1ea8185db3d4e',NULL,NULL);
INSERT INTO "comment" VALUES('f1382443b0add34c2847eec671f79bd9','9a4dc27b7f722a835c1db1b3d23b224a','5e649e801d4445f5a2f41cedeb4fe574',NULL,NULL);
INSERT INTO "comment" VALUES('aea725fbfc86ec252aefade6242d1f15','9a4dc27b7f722a835c1db1b3d23b224a','35512f496dc744d5b954124b118bae4e',NULL,NULL);
INSERT INTO "comment" VALUES('51699dc4745cddbb33d08aa67e8dbf6d','8ecc77a41910d80f9a56c68a447b75e8','0142e3b9573d411aaae1ea8185db3d4e',NULL,NULL);
INSERT INTO "comment" VALUES('6d8e7e801ad8bef88351b516465c90e5','8ecc77a41910d80f9a56c68a447b75e8','5e649e801d4445f5a2f41cedeb4fe574',NULL,NULL);
INSERT INTO "comment" VALUES('028974449437946fd3cd9fd3d7c4bbee','8ecc77a41910d80f9a56c68a447b75e8','35512f496dc744d5b954124b118bae4e',NULL,NULL);
CREATE TABLE course (
	id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (id)
);
INSERT INTO "course" VALUES('default_course');
CREATE TABLE grade (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_score FLOAT, 
	manual_score FLOAT, 
	extra_credit FLOAT, 
	needs_manual_grade BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "grade" VALUES('bc084cc08e8e7ece52e1cf0969ed2209','6c1aec9a557351192c4f260fcf0f1e41','24c074039c074092967c8e669f5bf343',6.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('5b4c2c9195fb7bf0233c0f0630c26576','6c1aec9a557351192c4f260fcf0f1e41','0fc9a74f9a1e4c919fa590a0e6eb3aad',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('84473a002fc8c52f81652ceb8203b50e','6c1aec9a557351192c4f260fcf0f1e41','63a8dd3a6a75474aa7afd2ceda14b0ac',NULL,1.5,NULL,0);
INSERT INTO "grade" VALUES('f5072d133f0415d9cd9dfce983b78594','aeb0186617d5eb2b955ca4edd2be229e','24c074039c074092967c8e669f5bf343',6.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('e1eaaca78af9b9def0401d335ec62ba5','aeb0186617d5eb2b955ca4edd2be229e','0fc9a74f9a1e4c919fa590a0e6eb3aad',4.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('a4217899740dcc3d5e11d88359233594','aeb0186617d5eb2b955ca4edd2be229e','63a8dd3a6a75474aa7afd2ceda14b0ac',NULL,2.0,0.5,0);
INSERT INTO "grade" VALUES('5c25a6890c2cacd14a2ad617abc19336','9a4dc27b7f722a835c1db1b3d23b224a','24c074039c074092967c8e669f5bf343',NULL,NULL,NULL,1);
INSERT INTO "grade" VALUES('cdc003e65cc5c8174162c75b3b114e12','9a4dc27b7f722a835c1db1b3d23b224a','0fc9a74f9a1e4c919fa590a0e6eb3aad',4.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('568e89ddbe6a24f1062ce969dc6a0c6d','9a4dc27b7f722a835c1db1b3d23b224a','63a8dd3a6a75474aa7afd2ceda14b0ac',NULL,NULL,NULL,1);
INSERT INTO "grade" VALUES('edf590e5235301851440ac7f755a6dae','8ecc77a41910d80f9a56c68a447b75e8','24c074039c074092967c8e669f5bf343',NULL,NULL,NULL,1);
INSERT INTO "grade" VALUES('4f9f699d619399d72a371ee7ce519080','8ecc77a41910d80f9a56c68a447b75e8','0fc9a74f9a1e4c919fa590a0e6eb3aad',NULL,NULL,NULL,1);
INSERT INTO "grade" VALUES('b42f49a8c9d840f694e2b0d2236ff680','8ecc77a41910d80f9a56c68a447b75e8','63a8dd3a6a75474aa7afd2ceda14b0ac',NULL,NULL,NULL,1);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('24c074039c074092967c8e669f5bf343',6.0,'code');
INSERT INTO "grade_cells" VALUES('0fc9a74f9a1e4c919fa590a0e6eb3aad',4.0,'code');
INSERT INTO "grade_cells" VALUES('63a8dd3a6a75474aa7afd2ceda14b0ac',2.0,'markdown');
CREATE TABLE grader_entry(format);
INSERT INTO "grader_entry" VALUES(2);
CREATE TABLE grader_fact (id INTEGER PRIMARY KEY, lab TEXT NOT NULL, kind TEXT NOT NULL, json TEXT);
INSERT INTO "grader_fact" VALUES(1,'lab21','Outline','{"time": "2027-01-02T14:41:49.991986+00:00", "title": "Tiny sums", "stem": "lab21_tiny_sums", "functions": {"double": 6.0, "square": 4.0}, "questions": {"why": "Why do the two agree at 2?"}, "reveals": [], "key": "3b7f296bcca9c83f60c04ecf1b5c8b20", "edition": "78ba18653b72", "handout": {"workshop": false, "own": "8def0c840998", "notebook": "bd9c31a3005c05a83d8dc6aff4a91dd0", "checks": {"double": "aef5b94a923e408ad8aacd64b486df26", "square": "251225419e11b87275618d6ef28f1ba5"}}, "wrote": ["bf66444b8955481c7f6e32a7d65355e2", "bd9c31a3005c05a83d8dc6aff4a91dd0"]}');
INSERT INTO "grader_fact" VALUES(2,'lab21','Delivery','{"time": "2027-01-02T14:41:52.771238+00:00", "source": "/term/download1.zip", "id": "76ba48336f0d45b7a7af9961dc756674", "files": [{"student": {"id": "12", "name": "Team A", "platform": "moodle", "username": "", "email": ""}, "parts": ["/term/download1.zip", "Team A_12_assignsubmission_file", "lab21_tiny_sums.ipynb"], "kept": "attempts/12/lab21/68088b7352ba1bb4.ipynb", "problem": "", "digest": "68088b7352ba1bb4cfab25cacf8b2ee797b0ae815b4507ddec6624fefd5916ae", "receipt": {"prefix": "Team A_12_assignsubmission_file", "submitted": null, "marked_late": false, "serial": 0}, "dated": "2026-03-01T12:00:00+00:00"}], "by_hand": false}');
INSERT INTO "grader_fact" VALUES(3,'lab21','Worksheet','{"time": "2027-01-02T14:41:52.771943+00:00", "source": "/term/ws.csv", "id": "e9a258021dd14ce9ac347e544a0a2bdf", "stamps": [{"student": "12", "delivery": "76ba48336f0d45b7a7af9961dc756674", "submitted": "2026-02-05T21:00:00"}], "recipients": {"12": {"members": [{"id": "21", "name": "Synthetic One", "platform": "moodle", "username": "", "email": ""}, {"id": "22", "name": "Synthetic Two", "platform": "moodle", "username": "", "email": ""}], "is_group": true, "id_is_a_strangers": false}}, "along_with": ["76ba48336f0d45b7a7af9961dc756674"]}');
INSERT INTO "grader_fact" VALUES(4,'lab21','Grading','{"time": "2027-01-02T14:41:53.244326+00:00", "student": "12", "considered": ["68088b7352ba1bb4cfab25cacf8b2ee797b0ae815b4507ddec6624fefd5916ae"], "counted": "68088b7352ba1bb4cfab25cacf8b2ee797b0ae815b4507ddec6624fefd5916ae", "findings": "98f1a02f3e22a452a3c32968bf311125", "key": "992bb83f50433dc18fd98c8325d847059ff19dd78af811e92e5ad4beec38fc21", "passed_over": {}, "damaged": [], "sandboxed": false}');
INSERT INTO "grader_fact" VALUES(5,'lab21','Delivery','{"time": "2027-01-02T14:41:53.355398+00:00", "source": "/term/download2.zip", "id": "f496351ac4f24f67b454e16abe06c865", "files": [{"student": {"id": "extended", "name": "", "platform": "blackboard", "username": "extended", "email": ""}, "parts": ["/term/download2.zip", "Lab 21_extended_attempt_2026-02-05-12-00-00_lab21_tiny_sums.ipynb"], "kept": "attempts/extended/lab21/0aa90ff296fc02cb.ipynb", "problem": "", "digest": "0aa90ff296fc02cb144f483fcb6a2f20cd5c58d04e06841b2ce062620c110cc8", "receipt": {"prefix": "Lab 21_extended_attempt_2026-02-05-12-00-00", "submitted": "2026-02-05T12:00:00", "marked_late": false, "serial": 0}, "dated": "2026-02-05T18:00:00+00:00"}, {"student": {"id": "overridden", "name": "", "platform": "blackboard", "username": "overridden", "email": ""}, "parts": ["/term/download2.zip", "Lab 21_overridden_attempt_2026-02-05-12-00-00_lab21_tiny_sums.ipynb"], "kept": "attempts/overridden/lab21/d2e5d0fbfbd44434.ipynb", "problem": "", "digest": "d2e5d0fbfbd44434fbc4f39dbcfebf418d9138e68e4ad746a0cc9e4dc9765ca8", "receipt": {"prefix": "Lab 21_overridden_attempt_2026-02-05-12-00-00", "submitted": "2026-02-05T12:00:00", "marked_late": false, "serial": 0}, "dated": "2026-02-05T18:00:00+00:00"}, {"student": {"id": "undecided", "name": "", "platform": "blackboard", "username": "undecided", "email": ""}, "parts": ["/term/download2.zip", "Lab 21_undecided_attempt_2026-02-05-12-00-00_lab21_tiny_sums.ipynb"], "kept": "attempts/undecided/lab21/4cc20a69b4eb7c6d.ipynb", "problem": "", "digest": "4cc20a69b4eb7c6de42005e7c12826cc5cf52f0be8b399b99a7576ac29636ac2", "receipt": {"prefix": "Lab 21_undecided_attempt_2026-02-05-12-00-00", "submitted": "2026-02-05T12:00:00", "marked_late": false, "serial": 0}, "dated": "2026-02-05T18:00:00+00:00"}], "by_hand": false}');
INSERT INTO "grader_fact" VALUES(6,'lab21','Grading','{"time": "2027-01-02T14:41:53.690922+00:00", "student": "extended", "considered": ["0aa90ff296fc02cb144f483fcb6a2f20cd5c58d04e06841b2ce062620c110cc8"], "counted": "0aa90ff296fc02cb144f483fcb6a2f20cd5c58d04e06841b2ce062620c110cc8", "findings": "827828d585a1c01c49a0bbc49f811a49", "key": "992bb83f50433dc18fd98c8325d847059ff19dd78af811e92e5ad4beec38fc21", "passed_over": {}, "damaged": [], "sandboxed": false}');
INSERT INTO "grader_fact" VALUES(7,'lab21','Grading','{"time": "2027-01-02T14:41:53.690962+00:00", "student": "overridden", "considered": ["d2e5d0fbfbd44434fbc4f39dbcfebf418d9138e68e4ad746a0cc9e4dc9765ca8"], "counted": "d2e5d0fbfbd44434fbc4f39dbcfebf418d9138e68e4ad746a0cc9e4dc9765ca8", "findings": "7a09afd5b541b5f346ceb33b268a8bc2", "key": "992bb83f50433dc18fd98c8325d847059ff19dd78af811e92e5ad4beec38fc21", "passed_over": {}, "damaged": [], "sandboxed": false}');
INSERT INTO "grader_fact" VALUES(8,'lab21','Grading','{"time": "2027-01-02T14:41:54.305115+00:00", "student": "undecided", "considered": ["4cc20a69b4eb7c6de42005e7c12826cc5cf52f0be8b399b99a7576ac29636ac2"], "counted": "4cc20a69b4eb7c6de42005e7c12826cc5cf52f0be8b399b99a7576ac29636ac2", "findings": "f50b7a5119eba38e8a0cc5d05675f655", "key": "992bb83f50433dc18fd98c8325d847059ff19dd78af811e92e5ad4beec38fc21", "passed_over": {}, "damaged": [], "sandboxed": false}');
INSERT INTO "grader_fact" VALUES(9,'lab21','Delivery','{"time": "2027-01-02T14:41:54.410724+00:00", "source": "/term/download3.zip", "id": "2d3a5de797e64f38901cbabc6e4cf6bb", "files": [{"student": {"id": "forgotten", "name": "", "platform": "", "username": "", "email": ""}, "parts": ["/term/download3.zip", "forgotten.ipynb"], "kept": "attempts/forgotten/lab21/0aa90ff296fc02cb.ipynb", "problem": "", "digest": "0aa90ff296fc02cb144f483fcb6a2f20cd5c58d04e06841b2ce062620c110cc8", "receipt": {"prefix": "", "submitted": null, "marked_late": false, "serial": 0}, "dated": "2026-03-03T12:00:00+00:00"}], "by_hand": false}');
INSERT INTO "grader_fact" VALUES(10,'lab21','Grading','{"time": "2027-01-02T14:41:54.414176+00:00", "student": "forgotten", "considered": ["0aa90ff296fc02cb144f483fcb6a2f20cd5c58d04e06841b2ce062620c110cc8"], "counted": "0aa90ff296fc02cb144f483fcb6a2f20cd5c58d04e06841b2ce062620c110cc8", "findings": "82a66d24e5c97d5b7bf9cad5cfa3ab76", "key": "992bb83f50433dc18fd98c8325d847059ff19dd78af811e92e5ad4beec38fc21", "passed_over": {}, "damaged": [], "sandboxed": false}');
INSERT INTO "grader_fact" VALUES(11,'lab21','Withdrawal','{"time": "2027-01-02T14:41:54.465882+00:00", "of": "2d3a5de797e64f38901cbabc6e4cf6bb", "paths": []}');
INSERT INTO "grader_fact" VALUES(12,'lab21','HandMark','{"time":"2027-01-02T14:41:54.565Z","student":"12","answer":"why","score":1.5,"out_of":2.0,"means":"formgrader","file":"68088b7352ba1bb4cfab25cacf8b2ee797b0ae815b4507ddec6624fefd5916ae"}');
INSERT INTO "grader_fact" VALUES(13,'lab21','HandMark','{"time":"2027-01-02T14:41:54.576Z","student":"extended","answer":"why","score":2.0,"out_of":2.0,"means":"formgrader","file":"0aa90ff296fc02cb144f483fcb6a2f20cd5c58d04e06841b2ce062620c110cc8"}');
INSERT INTO "grader_fact" VALUES(14,'lab21','Comment','{"time":"2027-01-02T14:41:54.579Z","student":"12","answer":"why","text":"Say why."}');
INSERT INTO "grader_fact" VALUES(15,'lab21','ExtraCredit','{"time":"2027-01-02T14:41:54.580Z","student":"extended","answer":"why","points":0.5}');
INSERT INTO "grader_fact" VALUES(16,'lab21','Extension','{"time": "2027-01-02T14:41:54.595398+00:00", "student": "extended", "due": "2026-02-06T23:59:59-06:00", "reason": ""}');
INSERT INTO "grader_fact" VALUES(17,'lab21','HandMark','{"time": "2027-01-02T14:41:54.637800+00:00", "student": "overridden", "answer": "", "score": 5.0, "out_of": 12.0, "means": "override", "file": "d2e5d0fbfbd44434fbc4f39dbcfebf418d9138e68e4ad746a0cc9e4dc9765ca8", "reason": "Marked from a printout"}');
INSERT INTO "grader_fact" VALUES(18,'lab21','Outline','{"time": "2027-01-02T14:41:54.905857+00:00", "title": "Tiny sums", "stem": "lab21_tiny_sums", "functions": {"double": 6.0, "square": 4.0}, "questions": {"why": "Why do the two agree at 2?"}, "reveals": [], "key": "43f80646d2d9cd2fe9005aac9513b7ad", "edition": "78ba18653b72", "handout": {"workshop": false, "own": "8def0c840998", "notebook": "bd9c31a3005c05a83d8dc6aff4a91dd0", "checks": {"double": "aef5b94a923e408ad8aacd64b486df26", "square": "251225419e11b87275618d6ef28f1ba5"}}, "wrote": ["61abe92d65192c973f0a0b0625f2bfc5"]}');
INSERT INTO "grader_fact" VALUES(19,'lab21','Regrade','{"time": "2027-01-02T14:41:55.007036+00:00", "key": "257a71a2694551367d64e5c74372881d6499894b6a7bb5ad61428c957c4d0ae6"}');
INSERT INTO "grader_fact" VALUES(20,'lab21','EditAccepted','{"time": "2027-01-02T14:41:56.055040+00:00", "own": "6dac6d2e38ef"}');
INSERT INTO "grader_fact" VALUES(21,'lab21','Grading','{"time": "2027-01-02T14:41:55.425409+00:00", "student": "12", "considered": ["68088b7352ba1bb4cfab25cacf8b2ee797b0ae815b4507ddec6624fefd5916ae"], "counted": "68088b7352ba1bb4cfab25cacf8b2ee797b0ae815b4507ddec6624fefd5916ae", "findings": "98f1a02f3e22a452a3c32968bf311125", "key": "257a71a2694551367d64e5c74372881d6499894b6a7bb5ad61428c957c4d0ae6", "passed_over": {}, "damaged": [], "sandboxed": false}');
INSERT INTO "grader_fact" VALUES(22,'lab21','Grading','{"time": "2027-01-02T14:41:55.425585+00:00", "student": "extended", "considered": ["0aa90ff296fc02cb144f483fcb6a2f20cd5c58d04e06841b2ce062620c110cc8"], "counted": "0aa90ff296fc02cb144f483fcb6a2f20cd5c58d04e06841b2ce062620c110cc8", "findings": "827828d585a1c01c49a0bbc49f811a49", "key": "257a71a2694551367d64e5c74372881d6499894b6a7bb5ad61428c957c4d0ae6", "passed_over": {}, "damaged": [], "sandboxed": false}');
INSERT INTO "grader_fact" VALUES(23,'lab21','Grading','{"time": "2027-01-02T14:41:55.425610+00:00", "student": "overridden", "considered": ["d2e5d0fbfbd44434fbc4f39dbcfebf418d9138e68e4ad746a0cc9e4dc9765ca8"], "counted": "d2e5d0fbfbd44434fbc4f39dbcfebf418d9138e68e4ad746a0cc9e4dc9765ca8", "findings": "7a09afd5b541b5f346ceb33b268a8bc2", "key": "257a71a2694551367d64e5c74372881d6499894b6a7bb5ad61428c957c4d0ae6", "passed_over": {}, "damaged": [], "sandboxed": false}');
INSERT INTO "grader_fact" VALUES(24,'lab21','Grading','{"time": "2027-01-02T14:41:56.054446+00:00", "student": "undecided", "considered": ["4cc20a69b4eb7c6de42005e7c12826cc5cf52f0be8b399b99a7576ac29636ac2"], "counted": "4cc20a69b4eb7c6de42005e7c12826cc5cf52f0be8b399b99a7576ac29636ac2", "findings": "f50b7a5119eba38e8a0cc5d05675f655", "key": "257a71a2694551367d64e5c74372881d6499894b6a7bb5ad61428c957c4d0ae6", "passed_over": {}, "damaged": [], "sandboxed": false}');
CREATE TABLE grader_findings (lab TEXT, digest TEXT, json TEXT, UNIQUE (lab, digest));
INSERT INTO "grader_findings" VALUES('lab21','98f1a02f3e22a452a3c32968bf311125','{"marking": {"status": "graded", "marks": [{"name": "double", "status": "passed", "share": 1.0, "mistake": null, "evidence": "", "diagnosis": "", "code": "def double(x):\n    return 2 * x", "secret": false, "concern": ""}, {"name": "square", "status": "wrong", "share": 0.0, "mistake": "doubles", "evidence": "For 3:\nexpected 9, got 6.", "diagnosis": "That is twice x.", "code": "def square(x):\n    return x + x", "secret": false, "concern": ""}], "notes": [], "concerns": []}, "written": {"why": "Both are four."}}');
INSERT INTO "grader_findings" VALUES('lab21','827828d585a1c01c49a0bbc49f811a49','{"marking": {"status": "graded", "marks": [{"name": "double", "status": "passed", "share": 1.0, "mistake": null, "evidence": "", "diagnosis": "", "code": "def double(x):\n    return 2 * x", "secret": false, "concern": ""}, {"name": "square", "status": "passed", "share": 1.0, "mistake": null, "evidence": "", "diagnosis": "", "code": "def square(x):\n    return x * x", "secret": false, "concern": ""}], "notes": [], "concerns": []}, "written": {"why": "Both are four."}}');
INSERT INTO "grader_findings" VALUES('lab21','7a09afd5b541b5f346ceb33b268a8bc2','{"marking": {"status": "unreadable", "marks": [], "notes": [], "concerns": ["Lab 21_overridden_attempt_2026-02-05-12-00-00_lab21_tiny_sums.ipynb is cut short or damaged: it is not valid JSON (Expecting value: line 1 column 91 (char 90))."]}, "written": {}}');
INSERT INTO "grader_findings" VALUES('lab21','f50b7a5119eba38e8a0cc5d05675f655','{"marking": {"status": "graded", "marks": [{"name": "double", "status": "undecided", "share": null, "mistake": null, "evidence": "For 3:\nModuleNotFoundError: No module named ''no_such_module''\n  in double: return __import__(''no_such_module'').double(x)", "diagnosis": "It needs something outside your code that failed or is missing: a file, a library, the network or the machine. Do without that if you can. Otherwise your instructor decides this mark.", "code": "def double(x):\n    return __import__(''no_such_module'').double(x)", "secret": false, "concern": "double has no mark, since it may have failed through no fault of its own (ModuleNotFoundError: No module named ''no_such_module''). Supply what it lacks and grade again, or mark it by hand."}, {"name": "square", "status": "passed", "share": 1.0, "mistake": null, "evidence": "", "diagnosis": "", "code": "def square(x):\n    return x * x", "secret": false, "concern": ""}], "notes": [], "concerns": []}, "written": {"why": "Both are four."}}');
INSERT INTO "grader_findings" VALUES('lab21','82a66d24e5c97d5b7bf9cad5cfa3ab76','{"marking": {"status": "graded", "marks": [{"name": "double", "status": "passed", "share": 1.0, "mistake": null, "evidence": "", "diagnosis": "", "code": "def double(x):\n    return 2 * x", "secret": false, "concern": ""}, {"name": "square", "status": "passed", "share": 1.0, "mistake": null, "evidence": "", "diagnosis": "", "code": "def square(x):\n    return x * x", "secret": false, "concern": ""}], "notes": ["lab21 was found under another file name."], "concerns": []}, "written": {"why": "Both are four."}}');
CREATE TABLE grader_folder (student TEXT PRIMARY KEY, folder TEXT NOT NULL UNIQUE);
INSERT INTO "grader_folder" VALUES('12','12');
INSERT INTO "grader_folder" VALUES('extended','extended');
INSERT INTO "grader_folder" VALUES('overridden','overridden');
INSERT INTO "grader_folder" VALUES('undecided','undecided');
INSERT INTO "grader_folder" VALUES('forgotten','forgotten');
CREATE TABLE grader_listed (id INTEGER PRIMARY KEY, lab TEXT NOT NULL, student TEXT NOT NULL, json TEXT);
INSERT INTO "grader_listed" VALUES(1,'lab21','12','{"time": "2027-01-02T14:41:53.261203+00:00", "label": "12 (Team A)", "final": null, "out_of": 12.0, "answers": {"double": 6.0, "square": 0.0, "why": null}}');
INSERT INTO "grader_listed" VALUES(2,'lab21','extended','{"time": "2027-01-02T14:41:54.320804+00:00", "label": "extended", "final": null, "out_of": 12.0, "answers": {"double": 6.0, "square": 4.0, "why": null}}');
INSERT INTO "grader_listed" VALUES(3,'lab21','overridden','{"time": "2027-01-02T14:41:54.320807+00:00", "label": "overridden", "final": null, "out_of": 12.0, "answers": {"double": null, "square": null, "why": null}}');
INSERT INTO "grader_listed" VALUES(4,'lab21','undecided','{"time": "2027-01-02T14:41:54.320810+00:00", "label": "undecided", "final": null, "out_of": 12.0, "answers": {"double": null, "square": 4.0, "why": null}}');
INSERT INTO "grader_listed" VALUES(5,'lab21','forgotten','{"time": "2027-01-02T14:41:54.433815+00:00", "label": "forgotten", "final": null, "out_of": 12.0, "answers": {"double": 6.0, "square": 4.0, "why": null}}');
INSERT INTO "grader_listed" VALUES(6,'lab21','forgotten','{"time": "2027-01-02T14:41:54.560421+00:00", "label": "forgotten", "final": null, "out_of": 12.0, "answers": {}}');
INSERT INTO "grader_listed" VALUES(7,'lab21','12','{"time": "2027-01-02T14:41:54.597654+00:00", "label": "12 (Team A)", "final": 6.3, "out_of": 12.0, "answers": {"double": 6.0, "square": 0.0, "why": 1.5}}');
INSERT INTO "grader_listed" VALUES(8,'lab21','extended','{"time": "2027-01-02T14:41:54.597659+00:00", "label": "extended", "final": 12.5, "out_of": 12.0, "answers": {"double": 6.0, "square": 4.0, "why": 2.5}}');
INSERT INTO "grader_listed" VALUES(9,'lab21','overridden','{"time": "2027-01-02T14:41:54.643905+00:00", "label": "overridden", "final": 5.0, "out_of": 12.0, "answers": {"double": null, "square": null, "why": null}}');
CREATE TABLE grader_shown (
        lab TEXT, folder TEXT, file TEXT, page TEXT, PRIMARY KEY (lab, folder));
INSERT INTO "grader_shown" VALUES('lab21','12','68088b7352ba1bb4cfab25cacf8b2ee797b0ae815b4507ddec6624fefd5916ae','bb97346c43f253354a59bf31457e50de1798900913260232359');
INSERT INTO "grader_shown" VALUES('lab21','extended','0aa90ff296fc02cb144f483fcb6a2f20cd5c58d04e06841b2ce062620c110cc8','12c2b1c1e7362389aa06466b1c23fef71798900914315935124');
INSERT INTO "grader_shown" VALUES('lab21','undecided','4cc20a69b4eb7c6de42005e7c12826cc5cf52f0be8b399b99a7576ac29636ac2','1917a55cbf3093cf7d9d7c9cfacddbcb1798900914319251736');
INSERT INTO "grader_shown" VALUES('lab21','overridden','d2e5d0fbfbd44434fbc4f39dbcfebf418d9138e68e4ad746a0cc9e4dc9765ca8','ca44250d33da12e59fbe2ded88f3eed91798900914642926744');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('f63be45c128a6cc7340234a5267191f6','lab21_tiny_sums','5c4c49859e6663f866a4321788181c75','{"display_name": "Python 3", "language": "python", "name": "python3"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('0142e3b9573d411aaae1ea8185db3d4e');
INSERT INTO "solution_cells" VALUES('5e649e801d4445f5a2f41cedeb4fe574');
INSERT INTO "solution_cells" VALUES('35512f496dc744d5b954124b118bae4e');
CREATE TABLE source_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	locked BOOLEAN NOT NULL, 
	source TEXT, 
	checksum VARCHAR(128), 
	notebook_id VARCHAR(32), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
CREATE TABLE student (
	id VARCHAR(128) NOT NULL, 
	first_name VARCHAR(128), 
	last_name VARCHAR(128), 
	email VARCHAR(128), 
	lms_user_id VARCHAR(128), 
	PRIMARY KEY (id)
);
INSERT INTO "student" VALUES('12','Team','A',NULL,'12');
INSERT INTO "student" VALUES('extended',NULL,NULL,NULL,'extended');
INSERT INTO "student" VALUES('undecided',NULL,NULL,NULL,'undecided');
INSERT INTO "student" VALUES('overridden',NULL,NULL,NULL,'overridden');
CREATE TABLE submitted_assignment (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	student_id VARCHAR(128), 
	timestamp DATETIME, 
	extension DATETIME, 
	PRIMARY KEY (id), 
	UNIQUE (assignment_id, student_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id), 
	FOREIGN KEY(student_id) REFERENCES student (id)
);
INSERT INTO "submitted_assignment" VALUES('2f9ca44938aa7db6913587712bbe1778','5c4c49859e6663f866a4321788181c75','12','2026-02-06 03:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('a518bcab477e3062d8ecc5ae0c08d969','5c4c49859e6663f866a4321788181c75','extended','2026-02-05 18:00:00.000000','1970-01-03 00:00:59.000000');
INSERT INTO "submitted_assignment" VALUES('656df3e987283db23e089a90ef7fd7c0','5c4c49859e6663f866a4321788181c75','undecided','2026-02-05 18:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('27efb26ffe63e2397c674ee6ddf796d1','5c4c49859e6663f866a4321788181c75','overridden','2026-02-05 18:00:00.000000',NULL);
CREATE TABLE submitted_notebook (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	notebook_id VARCHAR(32), 
	flagged BOOLEAN, 
	late_submission_penalty FLOAT, 
	PRIMARY KEY (id), 
	UNIQUE (notebook_id, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES submitted_assignment (id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "submitted_notebook" VALUES('6c1aec9a557351192c4f260fcf0f1e41','2f9ca44938aa7db6913587712bbe1778','f63be45c128a6cc7340234a5267191f6',0,1.2);
INSERT INTO "submitted_notebook" VALUES('aeb0186617d5eb2b955ca4edd2be229e','a518bcab477e3062d8ecc5ae0c08d969','f63be45c128a6cc7340234a5267191f6',0,0.0);
INSERT INTO "submitted_notebook" VALUES('9a4dc27b7f722a835c1db1b3d23b224a','656df3e987283db23e089a90ef7fd7c0','f63be45c128a6cc7340234a5267191f6',0,0.0);
INSERT INTO "submitted_notebook" VALUES('8ecc77a41910d80f9a56c68a447b75e8','27efb26ffe63e2397c674ee6ddf796d1','f63be45c128a6cc7340234a5267191f6',0,-5.0);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
CREATE INDEX grader_fact_lab ON grader_fact (lab);
CREATE TRIGGER grader_HandMark
            AFTER UPDATE ON grade WHEN NEW.manual_score IS NOT OLD.manual_score OR OLD.needs_manual_grade AND NOT NEW.needs_manual_grade AND NEW.manual_score IS NOT NULL BEGIN
                INSERT INTO grader_fact (lab, kind, json)
                SELECT assignment.name, 'HandMark', json_object(
                    'time', strftime('%Y-%m-%dT%H:%M:%fZ'),
                    'student', coalesce(known.student, submission.student_id),
                    'answer', CASE WHEN points.cell_type = 'code' AND cell.name GLOB '*_checkpoint'
    THEN substr(cell.name, 1, length(cell.name) - 11) ELSE cell.name END, 'score', NEW.manual_score, 'out_of', points.max_score,
        'means', 'formgrader', 'file', coalesce(shown.file, ''))
                FROM submitted_notebook notebook
    JOIN submitted_assignment submission ON submission.id = notebook.assignment_id
    JOIN assignment ON assignment.id = submission.assignment_id
    JOIN base_cell cell ON cell.id = NEW.cell_id
    LEFT JOIN grade_cells points ON points.id = cell.id
    LEFT JOIN grader_folder known ON known.folder = submission.student_id
    LEFT JOIN grader_shown shown
        ON shown.lab = assignment.name AND shown.folder = submission.student_id
    WHERE notebook.id = NEW.notebook_id;
            END;
CREATE TRIGGER grader_ExtraCredit
            AFTER UPDATE ON grade WHEN NEW.extra_credit IS NOT OLD.extra_credit BEGIN
                INSERT INTO grader_fact (lab, kind, json)
                SELECT assignment.name, 'ExtraCredit', json_object(
                    'time', strftime('%Y-%m-%dT%H:%M:%fZ'),
                    'student', coalesce(known.student, submission.student_id),
                    'answer', CASE WHEN points.cell_type = 'code' AND cell.name GLOB '*_checkpoint'
    THEN substr(cell.name, 1, length(cell.name) - 11) ELSE cell.name END, 'points', NEW.extra_credit)
                FROM submitted_notebook notebook
    JOIN submitted_assignment submission ON submission.id = notebook.assignment_id
    JOIN assignment ON assignment.id = submission.assignment_id
    JOIN base_cell cell ON cell.id = NEW.cell_id
    LEFT JOIN grade_cells points ON points.id = cell.id
    LEFT JOIN grader_folder known ON known.folder = submission.student_id
    LEFT JOIN grader_shown shown
        ON shown.lab = assignment.name AND shown.folder = submission.student_id
    WHERE notebook.id = NEW.notebook_id;
            END;
CREATE TRIGGER grader_Comment
            AFTER UPDATE ON comment WHEN NEW.manual_comment IS NOT OLD.manual_comment BEGIN
                INSERT INTO grader_fact (lab, kind, json)
                SELECT assignment.name, 'Comment', json_object(
                    'time', strftime('%Y-%m-%dT%H:%M:%fZ'),
                    'student', coalesce(known.student, submission.student_id),
                    'answer', CASE WHEN points.cell_type = 'code' AND cell.name GLOB '*_checkpoint'
    THEN substr(cell.name, 1, length(cell.name) - 11) ELSE cell.name END, 'text', NEW.manual_comment)
                FROM submitted_notebook notebook
    JOIN submitted_assignment submission ON submission.id = notebook.assignment_id
    JOIN assignment ON assignment.id = submission.assignment_id
    JOIN base_cell cell ON cell.id = NEW.cell_id
    LEFT JOIN grade_cells points ON points.id = cell.id
    LEFT JOIN grader_folder known ON known.folder = submission.student_id
    LEFT JOIN grader_shown shown
        ON shown.lab = assignment.name AND shown.folder = submission.student_id
    WHERE notebook.id = NEW.notebook_id;
            END;
COMMIT;
