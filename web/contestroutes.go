package web

func (s *Server) contestRoutes() []route {
	return []route{}
}
