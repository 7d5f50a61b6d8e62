from .clinic import Clinic as Clinic
from .clinic import rank as rank
from .explanation import Explanation as Explanation
from .patients import Patient as Patient
from .patients import read_patients as read_patients
from .ranking import Candidate as Candidate
from .ranking import Ranking as Ranking
