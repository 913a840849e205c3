package web

func (s *Server) similarityRoutes() []route {
	const list, pair = "/problems/:problem/similarity", "/problems/:problem/similarity/:first/:second"
	return []route{
		get(list, staff, bind(s.similarityPage)),
		post(list, staff, s.startSimilarity, bind(s.similarityPage)),
		get(pair, staff, s.similarPairPage),
		post(pair+"/dismiss", staff, bind(s.dismissPair), s.similarPairPage).overwrites(stateIn(similarPairView.State)),
		post(pair+"/restore", staff, s.restorePair, s.similarPairPage).overwrites(stateIn(similarPairView.State)),

		get("/api/v1"+list, staff, bind(s.apiSimilarity)),
		post("/api/v1"+list, staff, s.apiStartSimilarity, nil),
		get("/api/v1"+pair, staff, s.apiSimilarPair),
	}
}
